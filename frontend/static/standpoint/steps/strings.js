/** What the steps say. A round without steps never loads it. */

import { translator } from "../work/strings.js";

export const say = translator({
  continue: { en: "Continue", de: "Weiter" },

  warning: { en: "Content warning", de: "Hinweis zum Inhalt" },
  leave: { en: "I would rather not", de: "Lieber nicht" },
  consent: { en: "Your consent", de: "Ihre Einwilligung" },
  consentChanged: {
    en: "The consent form has changed. Please read it again.",
    de: "Die Einwilligungserklärung wurde geändert. Bitte lesen Sie sie erneut.",
  },
  agree: {
    en: "I have read this and agree to take part.",
    de: "Ich habe das gelesen und willige in die Teilnahme ein.",
  },
  agreeMissing: { en: "To take part, tick the box.", de: "Setzen Sie das Häkchen, um teilzunehmen." },
  disagree: { en: "I do not agree", de: "Ich willige nicht ein" },
  sure: {
    en: "This ends the study for you, and you cannot start it again.",
    de: "Damit endet die Studie für Sie, und Sie können nicht neu beginnen.",
  },
  stay: { en: "Go back", de: "Zurück" },
  end: { en: "Leave the study", de: "Studie verlassen" },
  questionnaire: { en: "About you", de: "Angaben zu Ihnen" },

  training: { en: "Practice {number} of {total}", de: "Übung {number} von {total}" },
  right: { en: "That's right.", de: "Richtig." },
  wrong: { en: "Not quite.", de: "Nicht ganz." },
  marked: { en: "The expected answer is marked.", de: "Die erwartete Antwort ist markiert." },
  quizUnit: { en: "Quiz: {number} of {total}", de: "Test: {number} von {total}" },
  quiz: { en: "A short quiz", de: "Ein kurzer Test" },
  quizAgain: { en: "Please try again", de: "Bitte versuchen Sie es noch einmal" },
  quizScore: { en: "You got {score} of {total} right.", de: "Sie hatten {score} von {total} richtig." },
  quizMark: {
    en: "To go on, you need {needed} of {total} right.",
    de: "Um weiterzumachen, brauchen Sie {needed} von {total} richtigen Antworten.",
  },
  quizTry: { en: "This is try {attempt} of {tries}.", de: "Das ist Versuch {attempt} von {tries}." },
  quizHelp: {
    en: "You can open the instructions at any time, at the top of the page.",
    de: "Die Anleitung können Sie jederzeit oben auf der Seite öffnen.",
  },
  quizStart: { en: "Start the quiz", de: "Test starten" },

  break: { en: "Time for a break", de: "Zeit für eine Pause" },
  breakDetail: { en: "Block {block} of {blocks} is done.", de: "Block {block} von {blocks} ist geschafft." },
  breakOver: { en: "Go on when you are ready.", de: "Machen Sie weiter, wenn Sie so weit sind." },

  completed: { en: "All done, thank you", de: "Fertig, vielen Dank" },
  completedDetail: { en: "All your answers are saved.", de: "Alle Ihre Antworten sind gespeichert." },
  no_consent: { en: "You have left the study", de: "Sie haben die Studie verlassen" },
  no_consentDetail: { en: "Thank you for considering it.", de: "Danke für Ihr Interesse." },
  screened_out: { en: "Thank you for your interest", de: "Danke für Ihr Interesse" },
  screened_outDetail: {
    en: "This study is looking for other groups of people.",
    de: "Für diese Studie werden andere Personengruppen gesucht.",
  },
  fullDetail: { en: "No place is left in this study.", de: "In dieser Studie ist kein Platz mehr frei." },
  skippedDetail: {
    en: "You skipped every text, so the researchers will look at your reasons. You can still go back and answer.",
    de: "Sie haben jeden Text übersprungen, daher sieht sich das Forschungsteam Ihre Gründe an. Sie können noch zurückgehen und antworten.",
  },
  leftDetail: {
    en: "The study ends here for you. The answers that you gave are saved. To have them erased, withdraw from the menu.",
    de: "Die Studie endet hier für Sie. Ihre bisherigen Antworten sind gespeichert. Um sie zu löschen, widerrufen Sie Ihre Teilnahme im Menü.",
  },
  failed_quiz: { en: "Thank you for trying", de: "Danke für Ihren Versuch" },
  failed_quizDetail: {
    en: "Too few answers in the quiz were right, so the study ends here.",
    de: "Im Test waren zu wenige Antworten richtig. Die Studie endet deshalb hier.",
  },
  failed_checks: { en: "The study ends here", de: "Die Studie endet hier" },
  failed_checksDetail: {
    en: "Your answers did not pass this study's checks. Thank you for your time.",
    de: "Ihre Antworten haben die Prüfungen dieser Studie nicht bestanden. Danke für Ihre Zeit.",
  },
  code: { en: "Your completion code", de: "Ihr Abschlusscode" },
  copy: { en: "Copy", de: "Kopieren" },
  copied: { en: "Copied", de: "Kopiert" },
  returnProlific: { en: "Return to Prolific", de: "Zurück zu Prolific" },
  return: { en: "Finish on the recruiting site", de: "Auf der Plattform abschließen" },
});
