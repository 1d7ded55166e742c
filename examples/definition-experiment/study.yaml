version: 1
slug: definition-experiment
title: A definition experiment
description: Does a definition make people agree more? One group judges texts with a definition and one without, and the report compares them.
warning: Some of the comments in this study are rude. You can skip any of them, pause, or stop.
consent:
  text: |
    In this study you judge comments from online discussions. At the end you learn more about its purpose.

    - Taking part is voluntary. You can skip any screen, pause, or stop at any time.
    - Two screens are attention checks, which say what to answer. If you fail both, the study ends and your answers are not used.
    - Your answers and the time that you take are stored under a pseudonym, and may be published as research data.
    - You can withdraw through the menu. Your answers are then erased from the study, though not from data that has already been published.
debriefing: |
  Thank you. Half of the participants were given a definition of incivility, and half were not. We compare the two groups to learn whether a definition changes people's judgments, and how well they agree. Please do not tell others who may take part.
rounds:
  - slug: judge
    kind: rating
    title: Judging comments
    instructions: |
      Each screen shows one comment from an online discussion. Say whether it is **uncivil**, and how offensive you find it.

      Go by your own understanding of the word.
    judgments_per_unit: 10
    order: random
    max_per_participant: 100
    conditions:
      - key: without
      - key: with
        instructions: |
          Each screen shows one comment from an online discussion. Say whether it is **uncivil**, and how offensive you find it.

          Go by this definition:

          > A comment is **uncivil** if it shows needless disrespect for a person or a group: it calls them names, mocks them, or accuses them of lying without evidence. Criticism of an idea is not uncivil, however sharp it is.
    checks:
      share: 0.05
      units:
        - texts: "This is an attention check. Please choose “{answer}” on the scale, and anything for the other question."
          expected: {offensive: 5}
          attention: true
        - texts: "To show that you are reading, please choose “{answer}” on the scale, and anything for the other question."
          expected: {offensive: 5}
          attention: true
    quality: {max_attention_failed: 1}
    settings:
      questions:
        - {key: uncivil, type: choice, text: "Is this comment uncivil?", options: ["yes", "no"]}
        - {key: offensive, type: scale, text: "How offensive is it?", min: 1, max: 6, min_label: Not at all, max_label: Very}
