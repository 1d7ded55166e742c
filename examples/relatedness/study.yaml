version: 1
slug: relatedness
title: Relatedness ratings
description: People rate how closely two words or sentences are related in meaning, on a scale of five points.
consent:
  text: |
    In this study you rate how closely pairs of texts are related in meaning.

    - Taking part is voluntary. You can skip any screen, pause, or stop at any time.
    - Two screens are attention checks, which say what to answer. If you fail both, the study ends and your answers are not used.
    - Your answers and the time that you take are stored under a pseudonym, and may be published as research data.
    - You can withdraw through the menu. Your answers are then erased from the study, though not from data that has already been published.
rounds:
  - slug: rate
    kind: rating
    title: Relatedness
    instructions: |
      Each screen shows two texts. Rate how closely they are **related in meaning**.

      Related is wider than similar: *cup* and *coffee* are closely related, and so are opposites such as *hot* and *cold*.

      | Rating | The two texts | Example |
      |---|---|---|
      | 4 | mean nearly the same | *car* and *automobile* |
      | 3 | are closely related | *cup* and *coffee* |
      | 2 | share a topic | *train* and *holiday* |
      | 1 | have a remote link | *paper* and *forest fire* |
      | 0 | have nothing to do with each other | *spoon* and *thunder* |

      Go by your first impression. If you do not know a word, skip the pair.
    judgments_per_unit: 10
    order: random
    repeats: 0.1
    blocks: {size: 100}
    checks:
      share: 0.05
      units:
        - texts: "This is an attention check. Please choose “{answer}”."
          expected: {relatedness: 1}
          attention: true
        - texts: "To show that you are reading, please choose “{answer}”."
          expected: {relatedness: 1}
          attention: true
    quality: {max_attention_failed: 1}
    settings:
      questions:
        - key: relatedness
          type: scale
          text: How closely are the two related in meaning?
          min: 0
          max: 4
          min_label: Unrelated
          max_label: Nearly the same
          level: interval
