# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# # Glossary
#
# Each word is explained where it first appears. This page is for looking back.
#
# ## Words
#
# | word | meaning | lesson |
# |:--|:--|:-:|
# | AUC | The area under the ROC curve: the chance that a random positive outscores a random negative, with a tie as half. It sees only the ranking | [1](01_scores_and_thresholds.ipynb) |
# | batch | The cases that are scored together: a day, a picture's tags, an image's pixels | [2](02_metrics.ipynb) |
# | bootstrap | To draw the data again at random, with replacement, many times, and see how much a result varies | [13](13_tags.ipynb) |
# | Brier score | The mean squared difference between a probability and its label. Lower is better | [8](08_calibration.ipynb) |
# | calibrated | Of the cases given a probability $s$, a share $s$ are positive. It can hold overall and fail within each batch | [8](08_calibration.ipynb), [12](12_days_that_differ.ipynb) |
# | confusion matrix | The four counts: true positives (TP), false positives (FP), false negatives (FN) and true negatives (TN) | [1](01_scores_and_thresholds.ipynb) |
# | consistent | Of a method: its regret falls to 0 as the training data grow | [9](09_misspecification.ipynb) |
# | constant mask | One mask for every image, chosen without looking at the image: a baseline | [14](14_masks.ipynb) |
# | covariate shift | The conditions change, so the scores of both classes move together. Correcting for label shift can then do harm | [12](12_days_that_differ.ipynb) |
# | cut, or else the top | A rival to ETU: flag the cases above one threshold, and always the batch's likeliest | [12](12_days_that_differ.ipynb), [13](13_tags.ipynb) |
# | daily cut | The one threshold with the best mean metric over batches | [4](04_expected_test_utility.ipynb), [12](12_days_that_differ.ipynb) |
# | Dice | F1, with an image as the batch | [14](14_masks.ipynb) |
# | DTA | The decision-theoretic approach: an older name for ETU | [4](04_expected_test_utility.ipynb) |
# | ECE | Expected calibration error: the mean gap between probability and observed share, over bins of cases | [8](08_calibration.ipynb) |
# | empty day | A batch with no positives and no flags, whose F1 is 0/0. The library scores it 1 by default, and scikit-learn scores it 0. Lessons 12 to 14 score it 0, except where empty images are the subject | [2](02_metrics.ipynb) |
# | ETU | Expected Test Utility: the metric of one batch, averaged over its unknown labels. Also the rule that maximises it | [4](04_expected_test_utility.ipynb) |
# | EUM | Empirical utility maximisation: an older name for PU | [4](04_expected_test_utility.ipynb) |
# | F1, Fβ | F1 is 2 TP / (flagged + positives). In Fβ a miss weighs β² times as much as a false alarm | [1](01_scores_and_thresholds.ipynb), [2](02_metrics.ipynb) |
# | flag, pass | To call a case positive, or negative | [1](01_scores_and_thresholds.ipynb) |
# | fold | One of several parts of the rows. In cross-validation, each is judged by a fit to the others | [11](11_your_own_scores.ipynb) |
# | gate | A first step that blanks a mask when the image seems to be empty | [14](14_masks.ipynb) |
# | held out | Of cases: used neither to fit the model nor to tune the rule that is judged on them | [12](12_days_that_differ.ipynb), [13](13_tags.ipynb) |
# | IoU | Intersection over union: Jaccard, with an image as the batch | [14](14_masks.ipynb) |
# | isotonic regression | Calibration by the closest map that never falls | [8](08_calibration.ipynb) |
# | Isotron | A method that learns a linear score and its link to probabilities together | [9](09_misspecification.ipynb) |
# | Jaccard | TP / (TP + FP + FN) | [2](02_metrics.ipynb) |
# | label shift | The classes' shares change, and each class looks as it did. Also called prior shift. `calibration.shift` assumes it | [12](12_days_that_differ.ipynb) |
# | linear-fractional | Of a metric: a ratio of two linear functions of the confusion matrix, as Fβ and Jaccard are | [3](03_population_utility.ipynb) |
# | logit | The logarithm of the odds, $\ln(\eta / (1 - \eta))$. The sigmoid turns it back | [8](08_calibration.ipynb) |
# | macro, micro, per-item F1 | F1 of a matrix of tags, with a column, the whole matrix or a row as the batch | [13](13_tags.ipynb) |
# | margin | A raw score on any scale, such as an SVM's. It is not a probability. (In lesson 5 the word means a lead) | [1](01_scores_and_thresholds.ipynb) |
# | mask | The pixels of an image that are flagged | [14](14_masks.ipynb) |
# | MCC | The Matthews correlation coefficient: the correlation between the flags and the labels | [11](11_your_own_scores.ipynb) |
# | misspecified | Of a model: its probabilities would be wrong however much data it had | [9](09_misspecification.ipynb) |
# | near the top | A rival to ETU: flag the cases that reach a fixed fraction of the batch's highest probability | [12](12_days_that_differ.ipynb), [13](13_tags.ipynb), [14](14_masks.ipynb) |
# | p-Lipschitz | Of a metric: its slope has a limit, which may depend on the prevalence | [6](06_lipschitz_bounds.ipynb) |
# | paired standard error | The uncertainty of one rule's lead over another, when both are scored on the same batches. We write it after ±, and call a lead within two of them a tie | [12](12_days_that_differ.ipynb), [13](13_tags.ipynb) |
# | Platt scaling | Calibration by a sigmoid of the score. Give it logits or margins | [8](08_calibration.ipynb) |
# | pooled | Computed once, from the counts of all batches added together | [2](02_metrics.ipynb) |
# | precision, recall | The share of flags that are right, and the share of positives that are flagged | [1](01_scores_and_thresholds.ipynb) |
# | prevalence | The share of cases that are positive: the fraud rate, or the rate of positives | [1](01_scores_and_thresholds.ipynb), [12](12_days_that_differ.ipynb) |
# | prior shift | Another name for label shift | [12](12_days_that_differ.ipynb) |
# | promise | The score that a rule expects, from the model's probabilities or from the cases that it was tuned on. What it *earns* is the score in truth | [3](03_population_utility.ipynb), [9](09_misspecification.ipynb) |
# | PU | Population Utility: the metric of the whole population's confusion matrix. Also the threshold that maximises it | [3](03_population_utility.ipynb) |
# | regret | The best possible value of the metric, minus what a rule earns | [4](04_expected_test_utility.ipynb) |
# | top $k$ | The $k$ likeliest cases of a batch | [4](04_expected_test_utility.ipynb) |
# | top score | The highest probability in a batch | [13](13_tags.ipynb) |
# | top share | A rival to ETU: flag the same share of every batch, likeliest first | [12](12_days_that_differ.ipynb) |
# | TP-monotonic | Of a metric: it rises with the true positives, when the numbers flagged and positive are fixed | [2](02_metrics.ipynb) |
# | tuned cut | One threshold for all batches, chosen on labelled ones. For days, it is the daily cut | [13](13_tags.ipynb), [14](14_masks.ipynb) |
#
# ## Symbols
#
# | symbol | meaning | lesson |
# |:-:|:--|:-:|
# | $y$ | a case's true label: 1 for fraud (positive), 0 for honest (negative) | [1](01_scores_and_thresholds.ipynb) |
# | $k$ | the number of cases flagged | [1](01_scores_and_thresholds.ipynb) |
# | $n$ | the number of cases in a batch | [2](02_metrics.ipynb) |
# | $u$, $v$, $p$ | the shares of all cases that are true positives, that are flagged, and that are fraud | [2](02_metrics.ipynb) |
# | $\Phi(u, v, p)$ | a metric, such as $F_1 = 2u / (p + v)$ | [2](02_metrics.ipynb) |
# | $\eta$ | "eta", a case's true probability of being fraud | [3](03_population_utility.ipynb) |
# | $h$ | a rule, or its decisions: 1 to flag a case, 0 to pass it | [3](03_population_utility.ipynb) |
# | $\hat u$, $\hat v$, $\hat p$ | the three shares, in one batch | [4](04_expected_test_utility.ipynb) |
# | $\alpha$ | "alpha", the small fee in the denominator of adjusted precision | [5](05_precision_counterexample.ipynb) |
# | $U$, $V$, $P$ | Lipschitz constants: limits on how fast a metric changes with $u$, $v$ and $p$ | [6](06_lipschitz_bounds.ipynb) |
# | $\tilde u$, $\tilde p$ | the expected values of $\hat u$ and $\hat p$ | [7](07_approximations.ipynb) |
# | $\hat\eta$ | a model's estimate of $\eta$. This hat means "estimated", not "in one batch" | [9](09_misspecification.ipynb) |
# | $\pi$, $\pi'$ | the prevalence that a model was trained at, and the prevalence now | [12](12_days_that_differ.ipynb) |
#
# In the figures PU is blue and dashed, ETU is orange, the daily cut or another third rule is purple, and frauds are green.
#
# [Contents](00_start_here.ipynb) · [Which rule should I use?](which_rule.ipynb) · [Reading](reading.ipynb)
