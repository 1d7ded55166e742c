version: 1
slug: issue-opinions
title: Opinions on an issue
description: People write statements on an issue. Others agree or disagree with them and with any that you upload, and rank them by best–worst scaling.
consent:
  text: |
    In this study you give your own opinions on a public issue. There are no right or wrong opinions.

    - Taking part is voluntary. You can skip any screen, pause, or stop at any time.
    - Where you judge statements, two screens of each part are attention checks, which say what to answer. If you fail both, the study ends and your answers are not used.
    - Your answers and the time that you take are stored under a pseudonym, and may be published as research data.
    - Statements that you write may be shown to other participants, so leave out anything that could identify a person.
    - You can withdraw through the menu. Your answers are then erased from the study, though not from data that has already been published.
debriefing: Thank you. The statements in this study were written to cover many views, and are not those of the researchers.
rounds:
  - slug: write
    kind: elicit
    title: Write statements
    instructions: |
      Write statements that people make about the issue, **on any side**. You need not agree with them.

      A good statement:

      - makes **one** claim, which someone can agree or disagree with;
      - can be understood **on its own**;
      - is about the issue, not about you: “Libraries should open on Sundays”, not “I think they should open more”.

      Use your own words, and do not copy from elsewhere.
    judgments_per_unit: 20
    settings:
      prompts: [Working from home]
      count: 5
  - slug: vote
    kind: agreement
    title: Agree or disagree
    instructions: |
      Say whether **you** agree with each statement. There are no right answers.

      If you agree only in part, choose the side that is closer to your view.
    judgments_per_unit: 20
    max_per_participant: 200
    repeats: 0.05
    then: rank
    checks:
      share: 0.05
      units:
        - texts: "This is an attention check. Please choose “{answer}”."
          expected: {agree: false}
          attention: true
        - texts: "To show that you are reading, please choose “{answer}”."
          expected: {agree: false}
          attention: true
    quality: {max_attention_failed: 1}
  - slug: rank
    kind: bws
    title: Support and opposition
    instructions: |
      Each screen has four statements. Pick the one that you **support most** and the one that you **oppose most**.

      If you support all four, pick the one that you support least as “Oppose most”. If you oppose all four, do the reverse.
    judgments_per_unit: 8
    max_per_participant: 100
    blocks: {size: 50}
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
      best_label: Support most
      worst_label: Oppose most
