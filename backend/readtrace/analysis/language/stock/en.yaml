# Model-written; no radiologist has checked it. docs/analysis.md says what each of `lists` does.
lists:
  negation_before: [
    no, not, without, nor, neither, never, nothing, no longer, no more, free of, clear of, negative for, absence of,
    absent, lack of, no evidence of, no sign of, no signs of, without evidence of, don't, doesn't, didn't, isn't,
    aren't, wasn't, haven't, can't see, cannot see, can't find, cannot find, don't see any, do not see any,
    not seen any, not seen a, not found any, resolved, resolution of, removal of, removed, clearing of, ruled out, rules out, excludes, can rule out,
    can exclude, rather than, instead of, as opposed to, argues against, unlikely, unlikely to,
    don't think, do not think, don't believe, do not believe, doubt, no definite, no obvious, no convincing,
    without definite, without obvious, without convincing,
  ]
  negation_after: [
    no, none, negative, absent, resolved, cleared, gone, disappeared, removed, taken out, pulled out, withdrawn completely,
    excluded, ruled out, unlikely, not seen, not present, not identified, not visible, not visualized, not evident,
    not demonstrated, not appreciated, not detected, not observed, not noted, not there, not apparent, not found,
    isn't seen, isn't there, isn't present, isn't visible, aren't seen, aren't there, no longer ... seen,
    no longer ... visible, no longer present, no longer evident, no longer identified, no longer there,
    no longer visualized, no longer apparent, not ... seen, not ... identified, don't see one, do not see one,
    don't see any, do not see any, don't see it, do not see it, can't see one, there isn't one, don't think so,
  ]
  hedge_before: [
    possible, possibly, possibility, probable, probably, likely, less likely, unlikely, unlikely to, perhaps, maybe,
    may, might, could, presumed, presumably, presumptive, potential, potentially, questionable, questionably,
    question of, query, suspect, suspected, suspicious, suspicion, suggest, suggests, suggesting, suggestive,
    suggestion, concerning for, concern for, concerned about, concerned for, worrisome for, worrying for,
    worried about, equivocal, borderline, favor, favors, favoring, favored, differential, seems, seem, apparent,
    appears to, looks like, think, believe, guess, wonder, wondering, not sure, not certain, unsure, uncertain,
    unclear, not clear if, not clear whether, hard to say, hard to tell, difficult to say, can't tell, cannot tell,
    don't know, do not know, cannot ... exclude, can't ... exclude, not ... exclude, cannot ... rule, can't ... rule,
    not ... rule, couldn't ... exclude, couldn't ... rule, doesn't exclude, doesn't rule, difficult to exclude,
    hard to exclude, unable to exclude, impossible to exclude, difficult to rule, hard to rule, unable to rule,
    don't think, do not think, don't believe, do not believe, doubt, no definite, no obvious, no convincing,
    without definite, without obvious, without convincing, consider,
  ]
  hedge_after: [
    possible, possibly, a possibility, probable, probably, likely, less likely, unlikely, perhaps, maybe, suspected,
    suggested, favored, questionable, questioned, equivocal, doubtful, uncertain, considered, a consideration,
    in the differential, not sure, not certain, think, don't think so, cannot ... excluded, can't ... excluded,
    not ... excluded, isn't ... excluded, cannot ... ruled out, can't ... ruled out, not ... ruled out,
    difficult to exclude, hard to exclude, difficult to rule out, hard to rule out, may ... present, might ... present,
    could ... present, may be there, could look, could have this appearance, can't exclude it, cannot exclude it,
    can't rule it out, cannot rule it out, to be excluded, to be ruled out, should be excluded, should be ruled out,
  ]
  considering: [
    look for, looking for, looked for, check for, checking for, search for, searching for, evaluate for,
    evaluation for, evaluation of, assess for, assessing for, screening for, watch for, for any, for signs of,
    for evidence of, looking ... for, checking ... for, check ... for, look ... for, rule out, to exclude, make sure,
    see if, see whether, check if, check whether, in case, history of, risk of, risk for, referred for, treated for,
    question is, asking about, asked about, indication is, if there, to miss, not to miss,
    don't want to miss, not want to miss,
  ]
  breaks: [
    but, however, although, though, yet, whereas, while, except, apart from, aside from, other than, besides,
    which, because, given, so, therefore, with, plus, despite, otherwise, now there,
    change in, changes in, change of, change to, changed, increase in, decrease in, reduction in, growth of,
    progression of, worsening of, improvement in, improvement of, difference in, cause of, cause for, explain,
  ]
  ignore: [
    not only, no doubt, without doubt, without a doubt, or not, if possible, as possible,
    not ... resolved, not ... cleared, not ... removed, not ... gone, hasn't ... resolved, partially resolved,
    partly resolved, nearly resolved, almost ... resolved, mostly resolved, largely resolved, incompletely resolved,
    almost gone, nearly gone, partially cleared, partial resolution, partial clearing, incomplete resolution,
    near resolution, near complete resolution, no resolution, should be removed, to be removed, not well seen,
    not previously seen, not seen previously, not seen before, not seen on ... prior, not seen on ... previous,
    not present on ... prior, not present on ... previous, not present previously, not there before, not new,
    no larger, no bigger, no smaller, no worse, no better, seems to be stable, could see,
  ]
  comparison: [
    prior, priors, previous, previously, comparison, compared, comparing, compare, interval, unchanged, stable,
    no ... change, not changed, cleared, new, newly, worse, worsened, worsening, improved, improving,
    improvement, resolved, resolving, resolution of, persistent, persists, persisting, no longer, again seen,
    again noted, redemonstrated, has increased, has decreased, have increased, have decreased, increased in size,
    decreased in size, has grown, progressed, progression, than before, as before, last time, yesterday,
    old film, old study, old films, earlier study, earlier film, last study, last film, last scan, last exam,
    been removed, removal of, there before,
  ]
  history: [
    history, clinical context, clinical information, clinical setting, clinical picture, clinically, indication,
    referred, referral, presents with, presenting with, presented with, comes in with, came in with, complains,
    complaining, year old, years old, his age, her age, their age, this age, patient's age, known, status post,
    postoperative, post op, symptoms, fever, febrile, cough, dyspnea, shortness of breath, short of breath,
    chest pain, hemoptysis, weight loss, smoker, smoking, trauma, immunocompromised, we are told, we're told,
  ]

# What tells one statement from the next.
grammar:
  and: [and, as well as]
  or: [or, nor, versus, vs, and/or]
  verbs: [
    is, are, was, were, has, have, had, been, be, it's, that's, persists, persist, remains, remain, appears, appear,
    looks, shows, measures, ends, terminates, projects, lies, sits, noted, seen, present, unchanged, stable,
  ]
  openers: [there is, there are, there's, there was, i see, i can see, we see, we have, i do see]
  # A phrase with one of these tells of something that is there, and is no item of a denied list.
  describing: [
    a, an, the, some, this, small, mild, moderate, severe, large, minimal, trace, tiny, marked, slight, left, right,
    bilateral, bibasilar, bibasal, basal, basilar, patchy, persistent, new, old, healed, increased, increasing,
    worsening, improving, just, only, still, also, again,
  ]
  # What follows is where a thing is, and not what is denied: "no calcification in the nodule".
  placing: [
    in the, of the, within the, around the, from the, at the, near the, to the, behind the, in this, of this,
    within this, around this, in that, of that, within that, in these, of these, after, following, post, since,
  ]
  unchanged: [no change, no interval change, no significant change, no significant interval change, without change, not changed]
  linking: [consistent with, compatible with, in keeping with, to indicate, indicating, due to, representing]
  pronouns: [i, it, that, this, they, am, i'm, now, also, since, completely, most, very, more, really]
  trailing: [in, on, at, here, now, too, also, since, today, as well, from the, at the, in the]
  # These only look like a comparison with a prior, or like use of the history.
  no_remark: [
    no prior, no priors, no previous, no comparison, no old films, without prior, without priors, without a prior,
    without comparison, no ... degenerative change, compared with ... left, compared with ... right,
    compared with ... side, compared with ... contralateral, don't have ... prior, don't have ... priors, don't have ... previous, for comparison,
    to compare, prior to, compared ... left, compared ... right, compared ... side, comparing ... sides,
    compare ... sides, compared ... contralateral, worse on the, worse at the, worse in the, prior surgery,
    previous surgery, no ... history, without ... history, don't have ... history, no clinical information,
    no indication, correlate clinically, known as,
  ]
