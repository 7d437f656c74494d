# yaml-language-server: $schema=experiment.schema.json
title: "Nosofsky (1988), Experiment 1: a frequent exemplar helps itself and its neighbours"
source: >-
  Nosofsky (1988). Similarity, frequency, and category representations.
  Journal of Experimental Psychology: Learning, Memory, and Cognition, 14, 54-65
stimuli: nosofsky_frequency
participants: 50
seed: 0
models:
  cobweb: {alpha: 0.1}
  alcove: {metric: 2, c: 1.5483, phi: 2.6848, attention_rate: 0.9882, weight_rate: 0.0546}  # catlearn's fit
  # A fit to `after training`, not a published one: sensitivity .923, with .671 of attention on saturation.
  context: {metric: 2, s_saturation: 0.4695, s_brightness: 0.5889, bias_1: 0.639, bias_2: 0.361}
conditions:
  B:
    schedule: [{train: learning, blocks: 3, repeats: 4}, {test: afterwards}]
  E2:
    schedule: [{train: learning, blocks: 3, repeats: 4, frequency: E2}, {test: afterwards}]
  E7:
    schedule: [{train: learning, blocks: 3, repeats: 4, frequency: E7}, {test: afterwards}]
comparisons:
  during training:
    phase: learning
    measure: p_2
    by: [condition, item]
    human: human/nosofsky_frequency.csv
    scale: same
  after training:  # against the same data, which is how a model that does not learn is fitted to them
    phase: afterwards
    measure: p_2
    by: [condition, item]
    human: human/nosofsky_frequency.csv
    scale: same
effects:
  item 2 gains when it is frequent:
    phase: learning
    measure: p_2
    greater: {item: 2, condition: E2}
    than: {item: 2, condition: B}
  item 7 gains when it is frequent:
    phase: learning
    measure: p_2
    greater: {item: 7, condition: E7}
    than: {item: 7, condition: B}
  item 4 gains from its frequent neighbour:
    phase: learning
    measure: p_2
    greater: {item: 4, condition: E2}
    than: {item: 4, condition: B}
  item 9 gains from its frequent neighbour:
    phase: learning
    measure: p_2
    greater: {item: 9, condition: E7}
    than: {item: 9, condition: B}
