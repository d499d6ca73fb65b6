//! The engine's clock. WebAssembly has none of its own, so there it reads the page's.

#[cfg(not(target_arch = "wasm32"))]
pub use std::time::Instant;

#[cfg(target_arch = "wasm32")]
pub use page::Instant;

#[cfg(target_arch = "wasm32")]
mod page {
    use std::ops::Add;
    use std::sync::OnceLock;
    use std::time::Duration;

    static MILLIS: OnceLock<fn() -> f64> = OnceLock::new();

    /// As much of the standard library's type as the engine uses.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
    pub struct Instant(Duration);

    impl Instant {
        /// Names the function that tells the time in milliseconds.
        pub fn read_from(millis: fn() -> f64) {
            MILLIS.get_or_init(|| millis);
        }

        pub fn now() -> Instant {
            Instant(Duration::from_secs_f64(MILLIS.get().expect("the page gave a clock")() / 1000.0))
        }

        pub fn elapsed(self) -> Duration {
            Instant::now().0.saturating_sub(self.0)
        }
    }

    impl Add<Duration> for Instant {
        type Output = Instant;

        fn add(self, time: Duration) -> Instant {
            Instant(self.0 + time)
        }
    }
}
