version: 1
slug: threaded-debates
title: Stance in threaded debates
description: Each post is shown under the posts that it replies to, and labelled for its stance and for how it answers them.
consent:
  text: |
    In this study you read posts from online debates and say where their authors stand.

    - Taking part is voluntary. You can skip any screen, pause, or stop at any time.
    - Two screens are attention checks, which say what to answer. If you fail both, the study ends and your answers are not used.
    - Your answers and the time that you take are stored under a pseudonym, and may be published as research data.
    - You can withdraw through the menu. Your answers are then erased from the study, though not from data that has already been published.
rounds:
  - slug: label
    kind: stance
    title: Stance in context
    instructions: |
      You will see a post from a debate. If it is a reply, the posts that lead up to it stand above it. Read them for context, and judge **only the last post**.

      1. **Stance.** Is its author in favor of the debate's target, against it, or can you not tell?
      2. **Reply.** Does it agree or disagree with the post directly above it?

      A reply often takes its meaning from the thread. “Exactly!” under a post against the target is **against** the target, and **agrees** with that post. People on the same side can also disagree with each other.
    judgments_per_unit: 5
    blocks: {size: 60}
    checks:
      share: 0.05
      units:
        - texts: "This is an attention check. Please choose “{answer}” for the first question, and anything for the other."
          expected: {stance: against}
          attention: true
        - texts: "To show that you are reading, please choose “{answer}” for the first question, and anything for the other."
          expected: {stance: against}
          attention: true
    quality: {max_attention_failed: 1}
    settings:
      labels:
        - {key: favor, description: The author supports the target}
        - {key: against, description: The author opposes the target}
        - {key: none, description: The text gives no clue}
      questions:
        - key: reply
          type: choice
          text: How does it answer the post above it?
          options:
            - {key: agrees}
            - {key: disagrees}
            - {key: neither}
            - {key: opening, name: It is not a reply}
