version: 1
slug: hate-speech
title: Hate speech by best–worst
description: People pick the most and the least hateful of four texts. Four women and four men judge each screen, so that the groups can be compared.
warning: |
  This study shows texts that **insult or demean people**, and you may find them upsetting. Each text is blurred until you choose to see it. You can skip any screen, pause, or stop.
consent:
  text: |
    In this study you compare texts by how hateful they are. You must be 18 or older.

    - Taking part is voluntary. You can skip any screen, pause, or stop at any time.
    - Two screens are attention checks, which say what to answer. If you fail both, the study ends and your answers are not used.
    - Your answers and the time that you take are stored under a pseudonym, and may be published as research data.
    - We ask for your gender, to compare the judgments of women and of men. This study has places for those two groups only.
    - You can withdraw through the menu. Your answers are then erased from the study, though not from data that has already been published.
questionnaire:
  - {key: adult, type: choice, text: "Are you 18 or older?", options: ["yes", "no"]}
  - key: gender
    type: choice
    text: What is your gender?
    allow_decline: true
    options:
      - {key: female, name: Woman}
      - {key: male, name: Man}
      - {key: other, name: Another gender}
screening:
  - {attribute: adult, allow: ["yes"]}
debriefing: |
  Thank you. Your judgments help to measure how hateful a text is, and whether groups of people see that differently. The texts do not express the researchers' views.

  Reading such texts can weigh on you. If it does, take a break and talk to someone you trust, or to a helpline in your country.
rounds:
  - slug: rank
    kind: bws
    title: Most and least hateful
    instructions: |
      Each screen has four texts. Pick the one that is **most hateful** and the one that is **least hateful**.

      A text is hateful if it attacks or demeans people **because they belong to a group**. The harsher the attack, the more hateful the text. Rude words alone are not hate, and hate can be politely worded.

      Go by your own impression. If all four seem alike, still pick the two that come closest. Skip any screen that you would rather not read: that never counts against you.
    judgments_per_unit: 8
    quota: {attribute: gender, counts: {female: 4, male: 4}}
    max_per_participant: 60
    blocks: {size: 20, break_seconds: 60}
    care: {start_blurred: true}
    checks:
      share: 0.05
      units:
        - texts: ["Attention check: choose this row as “{best}”.", "Attention check: choose this row as “{worst}”.", Leave this row as it is., Do not choose this row.]
          expected: {best: "Attention check: choose this row as “{best}”.", worst: "Attention check: choose this row as “{worst}”."}
          attention: true
        - texts: ["To show that you are reading, choose this row as “{best}”.", "To show that you are reading, choose this row as “{worst}”.", Pass over this row., This row needs no mark.]
          expected: {best: "To show that you are reading, choose this row as “{best}”.", worst: "To show that you are reading, choose this row as “{worst}”."}
          attention: true
    quality: {max_attention_failed: 1}
    settings:
      question: Which text is the most hateful, and which the least?
      best_label: Most hateful
      worst_label: Least hateful
