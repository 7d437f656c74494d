# For `workbench evolve`. The idea and the network are those of Valsalam, Bednar & Miikkulainen (GECCO 2005).
# The images and the constants are not theirs, so this demonstrates their idea and does not replicate their figures.
title: Prenatal biasing on handwritten digits

# `digits` is scikit-learn's set of 1,797 images of 8 × 8 pixels (Alpaydin & Kaynak, 1998; doi:10.24432/C50P49,
# CC BY 4.0). For your own, name a folder with a folder of pictures for each category, an .npz, or IDX files.
images: digits
threshold: 0.5 # a pixel is 1 from this brightness up, and otherwise 0; leave it out to keep greys
invert: false # true for dark figures on a light ground
# side: 16 # shrinks larger images

split: {training: 0.6, validation: 0.2} # of each category; the rest are the test images
seed: 1
replications: 5 # with the seeds 1 to 5

# units: 10 # one for each category unless given
passes: 3
learners:
  plain: {rate: 0.05}
  annealed: {rate: 0.9, final_rate: 0.01}
  centred: {rate: 0.5, final_rate: 0.01, centred: true}

prenatal: {patterns: 200, rate: 0.3}
evolution: {population: 30, generations: 40, lives: 3}
test_lives: 20
