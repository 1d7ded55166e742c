"""Units with known answers: hidden checks, training and quizzes."""
