//! Which setting of a sweep is better, and how sure that is.
//!
//! The unit of evidence is a run, not a game: two seeds of one setting differ, and no number of games
//! averages that away. So this is Student's t over the runs' ratings, in Welch's form, because one setting
//! may vary more than another.

use statrs::distribution::{ContinuousCDF, StudentsT};

use crate::arena::stats::{self, Estimate, Meeting};

/// The chance of error that is put up with.
const ALPHA: f64 = 0.05;
/// What a 95% interval leaves out in theory. Welch's form misses more often where a few runs vary very unequally.
const INTERVAL_TAILS: f64 = 0.035;
/// Standard errors on each side of a 95% interval.
const ERRORS: f64 = 1.959964;

/// What the ratings of the runs say of their settings.
pub struct Conclusion {
    /// Each setting's mean against the mean of all. With one seed, or one setting, it has no interval.
    pub elo: Vec<Estimate>,
    /// The standard deviation between a setting's runs.
    pub spread: Option<f64>,
    /// The settings, the highest first.
    pub ranking: Vec<usize>,
    /// The chance of so wide a gap between the first two, if they were equal. Testing the winner
    /// against the runner-up, two-sided, holds however many settings there are.
    pub p_value: Option<f64>,
}

impl Conclusion {
    /// `ratings` has each setting's runs, as many for one as for another, and `meetings` their matches.
    pub fn of(ratings: &[Vec<Estimate>], meetings: &[Meeting]) -> Conclusion {
        let (settings, seeds) = (ratings.len(), ratings[0].len());
        let groups: Vec<Group> = ratings.iter().map(|runs| Group::of(runs)).collect();
        let mut ranking: Vec<usize> = (0..settings).collect();
        ranking.sort_by(|&a, &b| groups[b].mean.total_cmp(&groups[a].mean));
        let mean_of = |figure: fn(&Group) -> f64| groups.iter().map(figure).sum::<f64>() / settings as f64;

        // The standard error of a weighted sum of the means, and how such a sum over its error is distributed.
        let error_of = |weights: &[(usize, f64)]| {
            let seen =
                Vec::from_iter(weights.iter().map(|&(at, weight)| weight * weight * groups[at].variance));
            let if_alike = Vec::from_iter(weights.iter().map(|&(_, weight)| weight * weight));
            // A few runs may agree by luck, which must not earn them more freedom than equal spreads would.
            let freedom = (seeds - 1) as f64 * effective_count(&seen).min(effective_count(&if_alike));
            let error = (seen.iter().sum::<f64>() / seeds as f64).sqrt();
            // One seed leaves no freedom, and so no distribution.
            Some((error, StudentsT::new(0.0, 1.0, freedom).ok().filter(|_| error > 0.0)?))
        };
        // The few games that a far weaker setting wins place all of its runs, so more runs do not lessen their luck.
        let between =
            |meeting: &Meeting| Meeting { players: meeting.players.map(|run| run / seeds), ..*meeting };
        let across = meetings.iter().map(between).filter(|meeting| meeting.players[0] != meeting.players[1]);
        let by_games = stats::ratings(settings, &Vec::from_iter(across), None);
        let estimate = |setting: usize| {
            let weight = |other| (other, f64::from(other == setting) - 1.0 / settings as f64);
            let margin = error_of(&Vec::from_iter((0..settings).map(weight)))
                .map(|(error, t)| t.inverse_cdf(1.0 - INTERVAL_TAILS / 2.0) * error);
            let value = groups[setting].mean - mean_of(|group| group.mean);
            Estimate {
                value: Some(value),
                low: margin.zip(by_games[setting].low).map(|(margin, low)| low.min(value - margin)),
                high: margin.zip(by_games[setting].high).map(|(margin, high)| high.max(value + margin)),
            }
        };
        let p_value = ranking.first_chunk().and_then(|&[first, second]| {
            let (error, t) = error_of(&[(first, 1.0), (second, -1.0)])?;
            Some(2.0 * t.sf((groups[first].mean - groups[second].mean) / error))
        });
        let spread = (seeds > 1).then(|| mean_of(|group| group.variance).sqrt());
        Conclusion { elo: (0..settings).map(estimate).collect(), spread, ranking, p_value }
    }

    /// The setting that is better than all others, unless that is unsure.
    pub fn better(&self) -> Option<usize> {
        self.p_value.filter(|&chance| chance < ALPHA).map(|_| self.ranking[0])
    }

    /// One or two sentences, given each setting's name.
    pub fn explain(&self, names: &[String]) -> String {
        let (Some(chance), &[first, second, ..]) = (self.p_value, self.ranking.as_slice()) else {
            return "unsure: it takes two settings, and two seeds of each, to tell a setting from luck"
                .into();
        };
        let lead = self.elo[first].value.unwrap_or(0.0) - self.elo[second].value.unwrap_or(0.0);
        let (first, second) = (&names[first], &names[second]);
        let luck = if chance < 0.001 { "under 0.1".into() } else { format!("{:.1}", 100.0 * chance) };
        let evidence = format!(
            "{lead:.0} Elo ahead of {second}; equal settings would differ so much {luck}% of the time"
        );
        match self.better() {
            Some(_) => format!("{first} is better: it is {evidence}"),
            None => format!("unsure: {first} is {evidence}. More --seeds may tell"),
        }
    }
}

/// The runs of one setting.
struct Group {
    mean: f64,
    /// Between its runs. Runs that agree by luck are still no surer than their games.
    variance: f64,
}

impl Group {
    fn of(runs: &[Estimate]) -> Group {
        let count = runs.len() as f64;
        let value = |run: &Estimate| run.value.unwrap_or(0.0);
        let margins = |run: &Estimate| [run.low, run.high].map(|end| Some((end? - value(run)).abs()));
        let nearer = |run| margins(run).into_iter().flatten().reduce(f64::min).unwrap_or(0.0);
        let mean = runs.iter().map(value).sum::<f64>() / count;
        let between =
            runs.iter().map(|run| (value(run) - mean).powi(2)).sum::<f64>() / (count - 1.0).max(1.0);
        let of_games = runs.iter().map(|run| (nearer(run) / ERRORS).powi(2)).sum::<f64>() / count;
        Group { mean, variance: between.max(of_games) }
    }
}

/// How many equal parts would be as evenly shared as these.
fn effective_count(parts: &[f64]) -> f64 {
    parts.iter().sum::<f64>().powi(2) / parts.iter().map(|part| part * part).sum::<f64>()
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::arena::stats::coverage::{Cases, Play, holds};

    /// A sweep of settings with these true means and spreads between seeds.
    fn simulate(
        settings: &[(f64, f64)],
        seeds: usize,
        pairs: u64,
        rng: &mut rand_chacha::ChaCha8Rng,
    ) -> Conclusion {
        let mut normal = || (0..12).map(|_| rng.random::<f64>()).sum::<f64>() - 6.0;
        let runs = settings.iter().flat_map(|setting| std::iter::repeat_n(setting, seeds));
        let elo: Vec<f64> = runs.map(|(mean, spread)| mean + spread * normal()).collect();
        let schedule = (0..elo.len()).flat_map(|a| (0..a).map(move |b| [a, b]));
        let meet = |[a, b]: [usize; 2]| Meeting {
            players: [a, b],
            pairs: Play::Decisive.pairs(elo[a] - elo[b], pairs, rng),
        };
        let meetings = Vec::from_iter(schedule.map(meet));
        let rated = stats::ratings(elo.len(), &meetings, None);
        Conclusion::of(&Vec::from_iter(rated.chunks(seeds).map(<[_]>::to_vec)), &meetings)
    }

    #[test]
    fn coverage_of_a_settings_interval() {
        let (mut rng, mut cases) = (crate::testing::rng(1), Cases::default());
        for (count, seeds, pairs) in [(2, 2, 100), (2, 3, 4), (2, 3, 60), (2, 8, 20), (4, 2, 40), (4, 3, 27)]
        {
            for range in [0.0, 300.0, 1200.0] {
                for [own, others] in [[0.0, 0.0], [40.0, 40.0], [100.0, 10.0], [10.0, 100.0]] {
                    let mean = |i: usize| range * (0.5 - i as f64 / (count - 1) as f64);
                    let settings =
                        Vec::from_iter((0..count).map(|i| (mean(i), if i == 0 { own } else { others })));
                    cases.add(format!("{settings:?}, {seeds} seeds, {pairs} pairs"), || {
                        f64::from(holds(simulate(&settings, seeds, pairs, &mut rng).elo[0], mean(0)))
                    });
                }
            }
        }
        cases.check("a setting of a sweep", 0.94);
    }

    #[test]
    fn coverage_of_the_verdict_when_one_setting_varies_more() {
        let (mut rng, mut cases) = (crate::testing::rng(2), Cases::default());
        for (seeds, spread) in [2, 3, 5].into_iter().flat_map(|seeds| [(seeds, 10.0), (seeds, 100.0)]) {
            cases.add(format!("{seeds} seeds, spreads of 100 and {spread}"), || {
                f64::from(simulate(&[(0.0, 100.0), (0.0, spread)], seeds, 60, &mut rng).better().is_none())
            });
        }
        cases.check("no setting is better among equals", 0.94);
    }

    #[test]
    fn the_spread_between_seeds_decides_and_one_seed_decides_nothing() {
        let conclude = |settings: [&[f64]; 2]| {
            let run = |&elo: &f64| Estimate { value: Some(elo), low: Some(elo - 5.0), high: Some(elo + 5.0) };
            let games = Meeting {
                players: [0, settings[0].len()],
                pairs: stats::PairCounts([3000, 0, 5000, 0, 2000]),
            };
            Conclusion::of(&settings.map(|runs| runs.iter().map(run).collect()), &[games])
        };
        let close = conclude([&[-30.0, -20.0, -10.0], &[10.0, 20.0, 30.0]]);
        assert_eq!((close.better(), close.elo[1].to_string().as_str()), (Some(1), "+20 [+7, +33]"));
        assert!((close.p_value.unwrap() - 0.00805).abs() < 1e-5);
        assert_eq!(conclude([&[-70.0, -20.0, 30.0], &[-30.0, 20.0, 70.0]]).better(), None);
        assert_eq!(conclude([&[-1.0, -1.0], &[1.0, 1.0]]).better(), None);
        assert_eq!(conclude([&[-300.0], &[300.0]]).better(), None);
    }
}
