# yaml-language-server: $schema=../experiment.schema.json
# A template, with no human data: its stimuli are made up, and its effects are claims to test.
title: "Rule-based against information-integration categories (a template, with no human data)"
source: After the randomization technique of Ashby & Gott (1988)
participants: 32
models:
  cobweb: {alpha: 0.1}
# The second structure is the first turned by 45 degrees, so an ideal observer does equally well on both.
conditions:
  rule-based:
    stimuli:
      features: &features {frequency_of_bars: numeric, orientation: numeric}
      categories: [A, B]
      generate:
        - {id: A, category: A, n: 100, mean: [-0.7071, 0], cov: &upright [[0.125, 0], [0, 2]]}
        - {id: B, category: B, n: 100, mean: [0.7071, 0], cov: *upright}
  information-integration:
    stimuli:
      features: *features
      categories: [A, B]
      generate:
        - {id: A, category: A, n: 100, mean: [-0.5, 0.5], cov: &tilted [[1.0625, 0.9375], [0.9375, 1.0625]]}
        - {id: B, category: B, n: 100, mean: [0.5, -0.5], cov: *tilted}
schedule:
  - {train: first half, per_category: 50}
  - {train: second half, exclude: first half, per_category: 50}
comparisons:
  accuracy: {measure: accuracy, by: [condition, phase]}
effects:
  a rule on one feature is learned sooner:
    phase: first half
    measure: accuracy
    greater: {condition: rule-based}
    than: {condition: information-integration}
