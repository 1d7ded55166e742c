version: 1
slug: multi-target
title: Multi-target stance with spans
description: People mark the words that take a side on each aspect of an issue, and then give the stance of the whole text.
consent:
  text: |
    In this study you read short texts and mark the words in which their authors take a side.

    - Taking part is voluntary. You can skip any screen, pause, or stop at any time.
    - Two screens are attention checks, which say what to answer. If you fail both, the study ends and your answers are not used.
    - Your answers and the time that you take are stored under a pseudonym, and may be published as research data.
    - You can withdraw through the menu. Your answers are then erased from the study, though not from data that has already been published.
rounds:
  - slug: mark
    kind: spans
    title: Aspects and stance
    instructions: |
      An author can praise one aspect of an issue and criticise another. For each text:

      1. **Mark the words** in which the author takes a side. Mark the shortest passage that still makes the point.
      2. Say which **aspect** the passage is about, and whether it speaks **for** or **against** the target.
      3. Give the stance of the **whole text**.

      In “It is cheap, but it is not safe”, mark “cheap” as *cost, favor* and “not safe” as *safety, against*.

      Passages may overlap. If a text takes no side, mark nothing and choose **None**.
    judgments_per_unit: 3
    blocks: {size: 40}
    checks:
      share: 0.05
      units:
        - texts: "This is an attention check. Please mark nothing, and choose “{answer}” for the whole text."
          expected: {stance: against}
          attention: true
        - texts: "To show that you are reading, please mark nothing, and choose “{answer}” for the whole text."
          expected: {stance: against}
          attention: true
    quality: {max_attention_failed: 1}
    settings:
      labels:
        - {key: favor, description: The author supports the target}
        - {key: against, description: The author opposes the target}
        - {key: none, description: The text gives no clue}
      targets:
        - {key: cost, description: "Prices, taxes and jobs"}
        - {key: safety, description: Risks to people}
        - {key: environment, description: "Climate, air and nature"}
        - {key: convenience, description: Time and effort in daily life}
