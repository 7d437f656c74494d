# yaml-language-server: $schema=experiment.schema.json
title: "MNIST class by class: which models forget?"
stimuli: mnist
participants: 10  # sequences in each condition
seed: 0
models:
  convolutional:
  cobweb3: {unit: 0.3086}
  cnn_simple:
  cnn:
  cobweb4v:
  cobweb4v_own: {model: cobweb4v, variance: own}
  nearest:
  pooled_convolutional: {straighten: true}
  pooled_specific: {model: pooled_convolutional, straighten: true, specificity: 0.4, shared_variance: 0.002}
  pooled_unstraightened: {model: pooled_convolutional}
  nearest_straightened: {model: nearest, straighten: true}
  nearest_pooled: {model: nearest, straighten: true, features: pooled}
conditions:
  shuffled:
    schedule:
      - {observe: learning, items: {pool: report}, per_category: 30}
      - {test: test, items: {pool: report}, per_category: 20, exclude: learning}
  class by class:
    schedule:
      - {observe: zeros, items: {pool: report, category: 0}, sample: 30}
      - {observe: ones, items: {pool: report, category: 1}, sample: 30}
      - {observe: twos, items: {pool: report, category: 2}, sample: 30}
      - {observe: threes, items: {pool: report, category: 3}, sample: 30}
      - {observe: fours, items: {pool: report, category: 4}, sample: 30}
      - {observe: fives, items: {pool: report, category: 5}, sample: 30}
      - {observe: sixes, items: {pool: report, category: 6}, sample: 30}
      - {observe: sevens, items: {pool: report, category: 7}, sample: 30}
      - {observe: eights, items: {pool: report, category: 8}, sample: 30}
      - {observe: nines, items: {pool: report, category: 9}, sample: 30}
      - test: test
        items: {pool: report}
        per_category: 20
        exclude: [zeros, ones, twos, threes, fours, fives, sixes, sevens, eights, nines]
comparisons:
  test error:
    measure: error_rate
    by: condition
    interval: bootstrap
  by digit:
    measure: error_rate
    by: [condition, category]
effects:
  the order changes the error by less than 10 points:
    measure: error_rate
    greater: {condition: class by class}
    than: {condition: shuffled}
    within: 0.1
