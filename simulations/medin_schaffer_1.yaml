# yaml-language-server: $schema=experiment.schema.json
title: "Medin & Schaffer (1978), Experiment 1: categories that no additive rule separates"
source: Medin & Schaffer (1978). Context theory of classification learning. Psychological Review, 85, 207-238
stimuli: medin_schaffer_1
participants: 32
seed: 0
counterbalance: true
models:
  cobweb: {alpha: 0.1, max_nodes: 100}
published: {alpha: 0.1}  # MacLellan et al. (2026), arXiv:2603.29895
schedule:
  - train: learning
    items: {role: old}
    blocks: 20
    until: {perfect_blocks: 2}
  - test: transfer
comparisons:
  ratings:  # as published: every item scored toward A, on a scale from 1 to 6
    phase: transfer
    measure: p_A
    by: item
    human: human/medin_schaffer_1.csv
    column: rating_a
  ratings, correct:  # harder: every item scored toward its own category
    phase: transfer
    measure: p_correct
    by: item
    human: human/medin_schaffer_1.csv
    column: rating
  learning errors:
    phase: learning
    measure: errors
    by: item
    human: human/medin_schaffer_1.csv
    column: learning_errors
    scale: same
effects:
  # Each pair of transfer items is a tie for a model that adds up independent cues.
  item 5 is classified better than 3:
    phase: transfer
    measure: p_correct
    greater: {item: 5}
    than: {item: 3}
  item 13 is classified better than 8:
    phase: transfer
    measure: p_correct
    greater: {item: 13}
    than: {item: 8}
  item 4 is classified better than 14:
    phase: transfer
    measure: p_correct
    greater: {item: 4}
    than: {item: 14}
  the prototypes draw the fewest errors:
    phase: learning
    measure: errors
    ranking:
      - [{item: 7}, {item: 9}, {item: 15}, {item: 16}]
      - [{item: 6}, {item: 10}]
  item 15 draws the most errors:
    phase: learning
    measure: errors
    ranking:
      - {item: 15}
      - [{item: 6}, {item: 7}, {item: 9}, {item: 10}, {item: 16}]
