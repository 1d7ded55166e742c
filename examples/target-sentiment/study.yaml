version: 1
slug: target-sentiment
title: Stance, opinion target and sentiment
description: Three questions about each text, which keep its stance apart from what it talks about and from its tone.
consent:
  text: |
    In this study you read short texts and answer three questions about each.

    - Taking part is voluntary. You can skip any screen, pause, or stop at any time.
    - Two screens are attention checks, which say what to answer. If you fail both, the study ends and your answers are not used.
    - Your answers and the time that you take are stored under a pseudonym, and may be published as research data.
    - You can withdraw through the menu. Your answers are then erased from the study, though not from data that has already been published.
rounds:
  - slug: label
    kind: stance
    title: Stance and sentiment
    instructions: |
      Each text comes with a **target**. Answer three questions about it. Your own view does not matter here.

      1. **Stance.** Is the author in favor of the target, against it, or can you not tell?
      2. **What the opinion is about.** An author can reveal a stance on the target while talking about something else.
      3. **Sentiment.** Is the language positive, negative, or neither? Judge the tone alone.

      The three can differ. Take “The people who blocked the wind farm should be ashamed”, with the target *wind power*: the stance is **favor**, the opinion is about **something else**, and the sentiment is **negative**.
    judgments_per_unit: 5
    repeats: 0.05
    blocks: {size: 60}
    checks:
      share: 0.05
      units:
        - texts: "This is an attention check. Please choose “{answer}” for the first question, and anything for the others."
          expected: {stance: against}
          attention: true
        - texts: "To show that you are reading, please choose “{answer}” for the first question, and anything for the others."
          expected: {stance: against}
          attention: true
    quality: {max_attention_failed: 1}
    settings:
      labels:
        - {key: favor, description: The author supports the target}
        - {key: against, description: The author opposes the target}
        - {key: none, description: The text gives no clue}
      questions:
        - key: opinion_towards
          type: choice
          text: What is the opinion about?
          options:
            - {key: target, name: The target}
            - {key: other, name: Something else}
            - {key: no_one, name: No opinion}
        - key: sentiment
          type: choice
          text: What is the tone of the language?
          options: [positive, negative, neither]
