# yaml-language-server: $schema=../experiment.schema.json
# A template, with no human data: its stimuli are made up, and its effects are claims to test.
title: "Weather prediction (a template, with no human data)"
source: After the method of Knowlton, Squire & Gluck (1994)
stimuli:
  features: {card1: [0, 1], card2: [0, 1], card3: [0, 1], card4: [0, 1]}
  categories: [sun, rain]
  # Sun and rain are equally likely. With sun, the cards turn up with the chances .8, .6, .4 and .2, and with rain
  # the other way round. A trial has one, two or three cards.
  items:
    - {id: A, code: 0001, category: {sun: 0.059, rain: 0.941}, frequency: 0.0816}
    - {id: B, code: 0010, category: {sun: 0.308, rain: 0.692}, frequency: 0.0416}
    - {id: C, code: 0011, category: {sun: 0.027, rain: 0.973}, frequency: 0.1184}
    - {id: D, code: 0100, category: {sun: 0.692, rain: 0.308}, frequency: 0.0416}
    - {id: E, code: 0101, category: {sun: 0.123, rain: 0.877}, frequency: 0.0584}
    - {id: F, code: 0110, category: {sun: 0.500, rain: 0.500}, frequency: 0.0384}
    - {id: G, code: 0111, category: {sun: 0.059, rain: 0.941}, frequency: 0.0816}
    - {id: H, code: 1000, category: {sun: 0.941, rain: 0.059}, frequency: 0.0816}
    - {id: I, code: 1001, category: {sun: 0.500, rain: 0.500}, frequency: 0.0384}
    - {id: J, code: 1010, category: {sun: 0.877, rain: 0.123}, frequency: 0.0584}
    - {id: K, code: 1011, category: {sun: 0.308, rain: 0.692}, frequency: 0.0416}
    - {id: L, code: 1100, category: {sun: 0.973, rain: 0.027}, frequency: 0.1184}
    - {id: M, code: 1101, category: {sun: 0.692, rain: 0.308}, frequency: 0.0416}
    - {id: N, code: 1110, category: {sun: 0.941, rain: 0.059}, frequency: 0.0816}
participants: 64
response: sample
models:
  cobweb: {alpha: 0.1}
schedule:
  - {train: forecasts, trials: 25, blocks: 8, correct: modal}
comparisons:
  optimal choices: {measure: accuracy, by: block, pool: trials}
  late choices: {measure: p_sun, where: {block: {from: 5}}, by: item, pool: trials}
effects:
  forecasts improve:
    measure: accuracy
    greater: {block: 8}
    than: {block: 1}
