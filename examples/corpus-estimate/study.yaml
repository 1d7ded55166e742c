version: 1
slug: corpus-estimate
title: Stance of a whole corpus
description: What share of a large corpus is for or against a target? People label a random sample, a model can label everything, and the estimate comes with an interval.
consent:
  text: |
    In this study you read short posts and say where their authors stand.

    - Taking part is voluntary. You can skip any screen, pause, or stop at any time.
    - Two screens are attention checks, which say what to answer. If you fail both, the study ends and your answers are not used.
    - Your answers and the time that you take are stored under a pseudonym, and may be published as research data.
    - You can withdraw through the menu. Your answers are then erased from the study, though not from data that has already been published.
rounds:
  - slug: sample
    kind: stance
    title: A random sample
    instructions: |
      You will see one post at a time, with a **target**. Decide where the **author** stands on that target. Your own view does not matter here.

      - **Favor**: the author supports the target, in so many words or by implication.
      - **Against**: the author opposes it.
      - **None**: the post is neutral, is about something else, or gives no clue.

      The posts were drawn at random and stand for many others. So please label the dull and the off-topic ones too, and skip only what you cannot read.
    judgments_per_unit: 2
    sample: {size: 300}
    blocks: {size: 100}
    checks:
      share: 0.05
      units:
        - texts: "This is an attention check. Please choose “{answer}”."
          expected: {stance: against}
          attention: true
        - texts: "To show that you are reading, please choose “{answer}”."
          expected: {stance: against}
          attention: true
    quality: {max_attention_failed: 1}
    settings:
      labels:
        - {key: favor, description: The author supports the target}
        - {key: against, description: The author opposes the target}
        - {key: none, description: The text gives no clue}
