slug: bike-lanes
title: Bike lanes
description: >
  What do residents think of protected bike lanes? A demonstration with all four main kinds.
  Its posts are model-written.
rounds:
  - slug: label
    title: Stance of posts
    kind: stance
    judgments_per_unit: 5
    items: {genre: post}
    instructions: |
      Each post is about a plan for **protected bike lanes** on a city's main street.
      Decide where its **author** stands. Your own view does not matter here.

      - **Favor**: the author wants the lanes, even if they only imply it.
      - **Against**: the author does not want them.
      - **None**: the post gives no clue.
    settings:
      target: Bike lanes
  - slug: why
    title: Reasons in posts
    kind: spans
    judgments_per_unit: 5
    items: {genre: post}
    instructions: |
      Mark the words in which the author gives a **reason**. Say what the reason is about, and whether it
      speaks for or against the lanes. Then give the stance of the whole post.
    settings:
      target: Bike lanes
      targets:
        - {key: safety, description: "Crashes, fear and protection"}
        - {key: parking, description: "Spaces for cars and deliveries"}
        - {key: traffic, description: "Jams and journey times"}
        - {key: business, description: "Shops and their customers"}
        - {key: cost, description: "Public money"}
  - slug: vote
    title: Your view
    kind: agreement
    judgments_per_unit: 40
    items: {genre: assertion}
    instructions: |
      Say whether **you** agree with each statement. There are no right answers.
  - slug: rank
    title: What matters most
    kind: bws
    judgments_per_unit: 8
    items: {genre: assertion}
    instructions: |
      Each screen has four statements. Pick the one that you **support most** and the one that you
      **support least**.
    settings:
      best_label: Support most
      worst_label: Support least
