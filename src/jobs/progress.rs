//! How a long job tells of itself.

/// Whoever shows a job's progress. Several steps may be under way at once.
pub trait Progress: Sync {
    /// Begins a step with `total` of `unit` to do. The result is told how many are done, and dropped at the end.
    fn begin(&self, step: &str, total: u64, unit: &'static str) -> Box<dyn Fn(u64) + Send + Sync>;

    /// Something that the user should know.
    fn note(&self, text: &str);

    fn warn(&self, text: &str) {
        self.note(&format!("warning: {text}"));
    }
}
