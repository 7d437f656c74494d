# yaml-language-server: $schema=experiment.schema.json
title: "MacLellan & Thakur (2021): incremental MNIST"
source: >-
  MacLellan & Thakur (2021). Convolutional Cobweb: A model of incremental learning from 2D images. Advances in
  Cognitive Systems.
stimuli: mnist
participants: 50  # sequences
seed: 0
models:
  # The paper's four. It standardizes the pixels, whose deviation is 0.3086.
  convolutional:
  cobweb3: {unit: 0.3086}
  cnn_simple:
  cnn:
  # Beyond the paper
  cobweb4v:
  cobweb4v_own: {model: cobweb4v, variance: own}
  nearest:
  pooled_convolutional: {straighten: true}
  pooled_specific: {model: pooled_convolutional, straighten: true, specificity: 0.4, shared_variance: 0.002}
  # Controls, which show where the gain comes from
  pooled_unstraightened: {model: pooled_convolutional}
  nearest_straightened: {model: nearest, straighten: true}
  nearest_pooled: {model: nearest, straighten: true, features: pooled}
schedule:
  - train: learning
    items: {pool: report}
    per_category: 30
comparisons:
  overall error:
    measure: error_rate
    interval: bootstrap
  images 1 to 100:
    measure: error_rate
    where: {trial: {to: 100}}
    interval: bootstrap
  images 201 to 300:
    measure: error_rate
    where: {trial: {from: 201}}
    interval: bootstrap
  learning curve:
    measure: error_rate
    by: trial
    smooth: 31
effects:
  "claim 1: Convolutional Cobweb beats Cobweb/3":
    measure: error_rate
    greater: {model: cobweb3}
    than: {model: convolutional}
  "claim 2: Convolutional Cobweb beats the simple CNN":
    measure: error_rate
    greater: {model: cnn_simple}
    than: {model: convolutional}
  "claim 3: Convolutional Cobweb beats both CNNs on the first 100 images":
    measure: error_rate
    where: {trial: {to: 100}}
    ranking: [[{model: cnn_simple}, {model: cnn}], {model: convolutional}]
  "remark: Convolutional Cobweb does as well as the CNN overall":
    measure: error_rate
    greater: {model: convolutional}
    than: {model: cnn}
    within: 0.01
  Convolutional Cobweb beats nearest neighbour:
    measure: error_rate
    greater: {model: nearest}
    than: {model: convolutional}
  the pooled variant beats nearest neighbour on straightened pixels:
    measure: error_rate
    greater: {model: nearest_straightened}
    than: {model: pooled_convolutional}
  the pooled variant beats nearest neighbour on its own features:
    measure: error_rate
    greater: {model: nearest_pooled}
    than: {model: pooled_convolutional}
    at_least: 0
  with specificity, the pooled variant beats nearest neighbour on its own features:
    measure: error_rate
    greater: {model: nearest_pooled}
    than: {model: pooled_specific}
    at_least: 0
