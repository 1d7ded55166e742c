version: 1
slug: tweet-stance
title: Stance in tweets
description: Is the author of a short post for or against a target? Five people label each post.
consent:
  text: |
    In this study you read short posts from social media and say where their authors stand.

    - Taking part is voluntary. You can skip any screen, pause, or stop at any time.
    - Two screens are attention checks, which say what to answer. If you fail both, the study ends and your answers are not used.
    - Your answers and the time that you take are stored under a pseudonym, and may be published as research data.
    - You can withdraw through the menu. Your answers are then erased from the study, though not from data that has already been published.
rounds:
  - slug: label
    kind: stance
    title: Stance
    instructions: |
      You will see one post at a time, with a **target**. Decide where the **author** stands on that target. Your own view does not matter here.

      - **Favor**: the author supports the target. They may say so, praise its supporters, or attack its opponents.
      - **Against**: the author opposes the target, in any of the same ways.
      - **None**: the post is neutral, or gives no clue.

      Tone is not stance. “So angry that they cancelled the night trains” is negative in tone, and in **favor** of night trains.

      Read hashtags as part of the post, and take irony as it is meant. If you cannot understand a post, skip it.
    judgments_per_unit: 5
    repeats: 0.05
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
