//! Which setting of a sweep is better, and how sure that is.
//!
//! The unit of evidence is a run, not a game: two seeds of one setting differ, and no number of games
//! averages that away. So this is Student's t over the runs' ratings.

use std::f64::consts::FRAC_PI_2;

use crate::arena::stats::Estimate;

/// The chance of error that is put up with.
const ALPHA: f64 = 0.05;
/// Standard errors in the whole width of a 95% interval.
const INTERVAL_WIDTH: f64 = 3.919928;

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
    /// `ratings` has each setting's runs, as many for one as for another.
    pub fn of(ratings: &[Vec<Estimate>]) -> Conclusion {
        let (settings, seeds) = (ratings.len(), ratings[0].len());
        let value = |run: &Estimate| run.value.unwrap_or(0.0);
        let means: Vec<f64> =
            ratings.iter().map(|runs| runs.iter().map(value).sum::<f64>() / seeds as f64).collect();
        let mut ranking: Vec<usize> = (0..settings).collect();
        ranking.sort_by(|&a, &b| means[b].total_cmp(&means[a]));

        // Runs that agree by luck are still no surer than their games.
        let variance = |among: &[usize]| {
            let runs =
                || among.iter().flat_map(|&setting| ratings[setting].iter().map(move |run| (setting, run)));
            let between: f64 = runs().map(|(setting, run)| (value(run) - means[setting]).powi(2)).sum();
            let of_games: f64 =
                runs().filter_map(|(_, run)| Some(((run.high? - run.low?) / INTERVAL_WIDTH).powi(2))).sum();
            (seeds > 1)
                .then(|| (between / (seeds - 1) as f64).max(of_games / seeds as f64) / among.len() as f64)
        };
        let spread = variance(&ranking).map(f64::sqrt);
        let margin = spread.filter(|_| settings > 1).map(|spread| {
            critical_t(settings * (seeds - 1))
                * spread
                * ((1.0 - 1.0 / settings as f64) / seeds as f64).sqrt()
        });
        let centre = means.iter().sum::<f64>() / settings as f64;
        let estimate = |mean: f64| Estimate {
            value: Some(mean),
            low: margin.map(|margin| mean - margin),
            high: margin.map(|margin| mean + margin),
        };
        let p_value = ranking.get(..2).and_then(|top| {
            let error = (2.0 * variance(top)? / seeds as f64).sqrt().max(f64::EPSILON);
            Some(two_tails((means[top[0]] - means[top[1]]) / error, 2 * (seeds - 1)))
        });
        Conclusion {
            elo: means.iter().map(|mean| estimate(mean - centre)).collect(),
            spread,
            ranking,
            p_value,
        }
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

/// The chance that Student's t with so many degrees of freedom is further from zero than `t`.
///
/// With t = sqrt(freedom) tan(a), the density of a is a power of its cosine, which integrates by parts.
fn two_tails(t: f64, freedom: usize) -> f64 {
    let angle = (t.abs() / (freedom as f64).sqrt()).atan();
    let (sin, cos) = angle.sin_cos();
    let (mut part, mut whole) = if freedom % 2 == 1 { (angle, FRAC_PI_2) } else { (sin, 1.0) };
    for power in ((freedom - 1) % 2 + 2..freedom).step_by(2) {
        let kept = (power - 1) as f64 / power as f64;
        (part, whole) = (cos.powi(power as i32 - 1) * sin / power as f64 + kept * part, kept * whole);
    }
    1.0 - part / whole
}

/// The t whose two tails are [`ALPHA`].
fn critical_t(freedom: usize) -> f64 {
    (1..50)
        .map(|halvings| 16.0 / 2_f64.powi(halvings))
        .fold(0.0, |t, step| if two_tails(t + step, freedom) > ALPHA { t + step } else { t })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_critical_values_are_those_of_the_tables() {
        for (freedom, expected) in [(1, 12.706), (2, 4.303), (3, 3.182), (4, 2.776), (9, 2.262), (120, 1.980)]
        {
            assert!((critical_t(freedom) - expected).abs() < 0.001, "{freedom}: {}", critical_t(freedom));
        }
    }

    #[test]
    fn the_spread_between_seeds_decides_and_one_seed_decides_nothing() {
        let conclude = |settings: [&[f64]; 2]| {
            let run = |&elo: &f64| Estimate { value: Some(elo), low: Some(elo - 5.0), high: Some(elo + 5.0) };
            Conclusion::of(&settings.map(|runs| runs.iter().map(run).collect()))
        };
        let close = conclude([&[-30.0, -20.0, -10.0], &[10.0, 20.0, 30.0]]);
        assert_eq!((close.better(), close.elo[1].to_string().as_str()), (Some(1), "+20 [+9, +31]"));
        assert!((close.p_value.unwrap() - 0.00805).abs() < 1e-5);
        assert_eq!(conclude([&[-70.0, -20.0, 30.0], &[-30.0, 20.0, 70.0]]).better(), None);
        assert_eq!(conclude([&[-1.0, -1.0], &[1.0, 1.0]]).better(), None);
        assert_eq!(conclude([&[-300.0], &[300.0]]).better(), None);
    }
}
