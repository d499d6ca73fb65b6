//! Small SVG charts. Colours are the style sheet's: `a` to `g`, and `grey`.

use maud::{Markup, PreEscaped, Render, html};

use crate::arena::stats::Estimate;

const HEIGHT: f64 = 236.0;
/// Room for the labels: left, right, top and bottom.
const MARGINS: [f64; 4] = [46.0, 18.0, 8.0, 36.0];

/// A place in the data's own units.
pub type Point = [f64; 2];

/// A range with round ticks.
#[derive(Clone, Copy)]
pub struct Axis {
    low: f64,
    high: f64,
    step: f64,
    unit: &'static str,
    /// Whether a value stands for two to its power.
    doubles: bool,
}

impl Axis {
    /// From a tick below all `values` to one above them.
    pub fn around(values: impl IntoIterator<Item = f64>) -> Axis {
        let ends = values.into_iter().filter(|value| value.abs() < 1e15).map(|value| (value, value));
        let (low, high) = ends.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default();
        let high = if high - low > 1e-9 { high } else { low + 1.0 };
        let step = round_step(high - low);
        Axis {
            low: (low / step).floor() * step,
            high: (high / step).ceil() * step,
            step,
            unit: "",
            doubles: false,
        }
    }

    /// From zero up.
    pub fn up_to(values: impl IntoIterator<Item = f64>) -> Axis {
        Axis::around(values.into_iter().chain([0.0]))
    }

    /// Whole numbers, with room for a bar at each end.
    pub fn counting(first: usize, last: usize) -> Axis {
        let (low, high) = (first as f64 - 0.5, last as f64 + 0.5);
        Axis { low, high, step: round_step((high - low) / 1.5).max(1.0), unit: "", doubles: false }
    }

    /// For the logarithms to base 2 of what is shown, with a tick at each doubling.
    pub fn doubling(logarithms: impl IntoIterator<Item = f64>) -> Axis {
        let ends = logarithms.into_iter().filter(|value| value.abs() < 64.0).map(|value| (value, value));
        let (low, high) = ends.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default();
        let (low, high) = ((low - 0.1).floor(), (high + 0.1).ceil());
        Axis { low, high, step: ((high - low) / 8.0).ceil(), unit: "", doubles: true }
    }

    /// The same, labelled in percent.
    pub fn percent(self) -> Axis {
        Axis { unit: "%", ..self }
    }

    fn share(self, value: f64) -> f64 {
        (value - self.low) / (self.high - self.low)
    }

    fn ticks(self) -> impl Iterator<Item = (f64, String)> {
        let index = |end: f64, slack: f64| end / self.step + slack;
        let indices = index(self.low, -1e-6).ceil() as i64..=index(self.high, 1e-6).floor() as i64;
        indices.map(move |index| index as f64 * self.step).map(move |value| (value, self.label(value)))
    }

    fn label(self, value: f64) -> String {
        if self.doubles {
            return format!("{}{:.0}", if value < 0.0 { "1/" } else { "" }, value.abs().exp2());
        }
        if self.step >= 1000.0 && value != 0.0 {
            return format!("{}k", value / 1000.0);
        }
        format!("{value:.*}{}", (-self.step.log10()).ceil().max(0.0) as usize, self.unit)
    }
}

/// 1, 2 or 5 times a power of ten, about a fifth of `span`.
fn round_step(span: f64) -> f64 {
    let power = 10_f64.powf((span / 6.0).log10().floor());
    [1.0, 2.0, 5.0].into_iter().find(|times| times * power * 6.0 >= span).unwrap_or(10.0) * power
}

/// Two axes and what is drawn between them, in the order of the calls.
pub struct Chart {
    width: f64,
    x: Axis,
    y: Axis,
    marks: String,
    legend: String,
}

impl Chart {
    /// A chart for a card of that many columns, with `across` under its x axis.
    pub fn new(columns: u8, across: &str, x: Axis, y: Axis) -> Chart {
        let width = 410.0 * f64::from(columns) - 50.0;
        let mut chart = Chart { width, x, y, marks: String::new(), legend: String::new() };
        let ([left, bottom], [right, _]) = (chart.place([x.low, y.low]), chart.place([x.high, y.high]));
        for (value, label) in y.ticks() {
            let [_, level] = chart.place([x.low, value]);
            chart.marks += &format!(
                "<path class=rule d='M{left} {level}H{right}'/><text class=y x='{}' y='{level}'>{label}</text>",
                left - 7.0
            );
        }
        for (value, label) in x.ticks() {
            chart.marks +=
                &format!("<text x='{}' y='{}'>{label}</text>", chart.place([value, y.low])[0], bottom + 16.0);
        }
        chart.marks += &format!("<text x='{}' y='{}'>{across}</text>", (left + right) / 2.0, HEIGHT - 3.0);
        chart
    }

    /// Names a colour in the legend.
    pub fn key(&mut self, colour: &str, name: &str) {
        html! { span { i class=(colour) {} (name) } }.render_to(&mut self.legend);
    }

    pub fn line(&mut self, colour: &str, points: &[Point]) {
        self.marks += &format!("<polyline class='{colour}' points='{}'/>", self.list(points));
    }

    /// A dashed line across the chart.
    pub fn level(&mut self, colour: &str, y: f64) {
        self.line(&format!("{colour} dashed"), &[[self.x.low, y], [self.x.high, y]]);
    }

    /// A line that also shows its points while they are few.
    pub fn series(&mut self, colour: &str, points: &[Point]) {
        self.line(colour, points);
        if points.len() <= 30 {
            points.iter().for_each(|&point| self.dot(colour, point, 2.5, ""));
        }
    }

    /// A line through Elo estimates, each with its interval. An open end runs to the chart's edge.
    /// A mere bound, as from a clean sweep, is no point of the line.
    pub fn estimates(&mut self, colour: &str, estimates: &[(f64, Estimate)]) {
        let mut points = Vec::new();
        for &(x, elo) in estimates {
            let Some(y) = elo.value.or(elo.low).or(elo.high) else { continue };
            let shade = if elo.value.is_some() { "" } else { " pale" };
            self.line(
                &format!("{colour} pale"),
                &[[x, elo.low.unwrap_or(self.y.low)], [x, elo.high.unwrap_or(self.y.high)]],
            );
            self.dot(&format!("{colour}{shade}"), [x, y], 3.0, &elo.to_string());
            points.extend(elo.value.map(|y| [x, y]));
        }
        self.line(colour, &points);
    }

    /// A point that shows `tip` under the pointer.
    pub fn dot(&mut self, colour: &str, point: Point, radius: f64, tip: &str) {
        let [x, y] = self.place(point);
        html! { circle class=(colour) cx=(x) cy=(y) r=(format!("{radius:.1}")) { title { (tip) } } }
            .render_to(&mut self.marks);
    }

    /// A bar of `width` centred on `x`, stacked from `parts`.
    pub fn bar<'a>(&mut self, x: f64, width: f64, parts: impl IntoIterator<Item = (&'a str, f64)>) {
        let mut base = 0.0;
        for (colour, height) in parts.into_iter().filter(|part| part.1 > 0.0) {
            let [left, bottom] = self.place([x - 0.42 * width, base]);
            base += height;
            let [right, top] = self.place([x + 0.42 * width, base]);
            self.marks += &format!("<path class='{colour}' d='M{left} {bottom}V{top}H{right}V{bottom}'/>");
        }
    }

    pub fn html(self) -> Markup {
        html! {
            svg.chart viewBox={ "0 0 " (self.width) " " (HEIGHT) } { (PreEscaped(self.marks)) }
            .legend { (PreEscaped(self.legend)) }
        }
    }

    fn place(&self, [x, y]: Point) -> Point {
        let [left, right, top, bottom] = MARGINS;
        let across = left + self.x.share(x) * (self.width - left - right);
        let down = top + (1.0 - self.y.share(y)) * (HEIGHT - top - bottom);
        [across, down].map(|pixels| (10.0 * pixels).round() / 10.0)
    }

    fn list(&self, points: &[Point]) -> String {
        points.iter().map(|&point| self.place(point)).map(|[x, y]| format!("{x},{y} ")).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ticks_are_round_and_cover_the_values() {
        let labels = |axis: Axis| axis.ticks().map(|tick| tick.1).collect::<Vec<_>>().join(" ");
        assert_eq!(labels(Axis::around([0.0113, 0.0191])), "0.010 0.012 0.014 0.016 0.018 0.020");
        assert_eq!(labels(Axis::up_to([4100.0])), "0 1k 2k 3k 4k 5k");
        assert_eq!(labels(Axis::counting(1, 1)), "1");
        assert_eq!(labels(Axis::doubling([-1.5, 2.2])), "1/4 1/2 1 2 4 8");
        assert_eq!(labels(Axis::around([f64::NAN, f64::INFINITY])), "0.0 0.2 0.4 0.6 0.8 1.0");
    }
}
