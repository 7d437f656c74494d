# yaml-language-server: $schema=experiment.schema.json
title: "Medin & Schaffer (1978), Experiment 3: the 5-4 structure, with faces"
source: Medin & Schaffer (1978). Context theory of classification learning. Psychological Review, 85, 207-238
stimuli: medin_schaffer_3
participants: 32
seed: 0
counterbalance: true
models:
  cobweb: {alpha: 0.1}
  # The paper's fit to the transfer test, in which a mismatch of eye height leaves no similarity.
  context: {s_eye_height: 1.0e-9, s_eye_separation: 0.2, s_nose_length: 0.1, s_mouth_height: 0.4}
schedule:
  - train: learning
    items: {role: old}
    blocks: 32
    until: {perfect_blocks: 1}
  - test: transfer
    blocks: 2
  - train: speeded
    items: {role: old}
    blocks: 16
comparisons:
  choices:  # every item scored toward A
    phase: transfer
    measure: p_A
    by: item
    human: human/medin_schaffer_3.csv
    column: p_a
    scale: same
    n: 64
  choices, correct:  # as in the paper, and harder: every item scored toward its own category
    phase: transfer
    measure: p_correct
    by: item
    human: human/medin_schaffer_3.csv
    scale: same
    n: 64
  learning errors:
    phase: learning
    measure: errors
    by: item
    human: human/medin_schaffer_3.csv
    column: learning_errors
    scale: same
  speeded latencies:  # the link: a likelier answer is given sooner
    phase: speeded
    measure: p_correct
    by: item
    human: human/medin_schaffer_3.csv
    column: latency_s
    reverse: true
effects:
  item 7 is learned with fewer errors than 4:
    phase: learning
    measure: errors
    greater: {item: 4}
    than: {item: 7}
  items 7 and 4 tie at test:
    phase: transfer
    measure: p_A
    greater: {item: 7}
    than: {item: 4}
    within: 0.05
