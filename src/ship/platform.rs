//! What an entry is built for, and how it can be run here.

use std::env::consts::ARCH;
use std::fmt;
use std::str::FromStr;

/// A target triple of Rust's.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Platform(String);

impl Platform {
    /// The one that this workshop was built for.
    pub fn own() -> Platform {
        Platform(env!("ROWSMITH_TARGET").into())
    }

    /// WebAssembly in a browser.
    pub fn web() -> Platform {
        Platform("wasm32-unknown-unknown".into())
    }

    pub fn is_windows(&self) -> bool {
        self.0.contains("-windows")
    }

    pub fn is_linux(&self) -> bool {
        self.0.contains("-linux")
    }

    pub fn is_64_bit(&self) -> bool {
        self.architecture().contains("64")
    }

    /// The name of a program's file.
    pub fn program(&self, stem: &str) -> String {
        let ending = if *self == Platform::web() { ".wasm" } else { "" };
        format!("{stem}{}", if self.is_windows() { ".exe" } else { ending })
    }

    /// What must come before a program in a command here, which may be nothing. `None` if nothing would do.
    pub fn runner(&self) -> Option<Vec<String>> {
        let (own, is_like) = (Platform::own(), self.architecture() == ARCH);
        let has_own_system = (self.is_linux() && own.is_linux()) || (self.is_windows() && own.is_windows());
        if *self == own || (is_like && has_own_system) {
            Some(Vec::new())
        } else if self.is_windows() && is_like {
            Some(vec!["wine".into()])
        } else {
            (self.is_linux() && own.is_linux()).then(|| vec![format!("qemu-{}", self.debian_names().0)])
        }
    }

    /// The commands that install what a failed build says that it lacks.
    pub fn lacks(&self, complaint: &str) -> Option<String> {
        let says = |phrases: &[&str]| phrases.iter().any(|phrase| complaint.contains(phrase));
        let architecture = self.architecture();
        let (_, gcc) = self.debian_names();
        let linker = match () {
            () if !Platform::own().is_linux() => format!("a C toolchain for {self}"),
            () if self.0.ends_with("-windows-gnu") => {
                format!("`apt install gcc-mingw-w64-{}`", architecture.replace('_', "-"))
            }
            () if self.is_linux() && architecture != ARCH => format!(
                "`apt install gcc-{}`, and set CARGO_TARGET_{}_LINKER={gcc}-gcc",
                gcc.replace('_', "-"),
                self.0.to_uppercase().replace('-', "_")
            ),
            () if self.is_linux() => "`apt install gcc libc6-dev`".into(),
            () => "that system's own build tools".into(),
        };
        if says(&["can't find crate for `core`", "can't find crate for `std`"]) {
            let lack = format!("Rust lacks its library for {self}: run `rustup target add {self}`");
            // Rust has a linker of its own for WebAssembly.
            Some(if *self == Platform::web() {
                lack
            } else {
                format!("{lack}. Its linker comes with {linker}")
            })
        } else {
            let is_missing = says(&[
                "error: linker `",
                "error calling dlltool",
                "Error calling dlltool",
                "file in wrong format",
                "is incompatible with",
                "cannot find -lc",
            ]);
            is_missing.then(|| format!("there is no linker for {self}: it comes with {linker}"))
        }
    }

    /// What qemu calls this Linux platform's processor, and what gcc calls the platform.
    fn debian_names(&self) -> (&str, String) {
        let (qemu, gcc) = match self.architecture() {
            "i586" | "i686" => ("i386", "i686"),
            "riscv64gc" => ("riscv64", "riscv64"),
            "powerpc64le" => ("ppc64le", "powerpc64le"),
            arm if arm.starts_with("arm") => ("arm", "arm"),
            other => (other, other),
        };
        let floats = ["eabihf", "eabi"].into_iter().find(|ending| self.0.ends_with(ending));
        (qemu, format!("{gcc}-linux-gnu{}", floats.unwrap_or_default()))
    }

    fn architecture(&self) -> &str {
        self.0.split('-').next().unwrap_or_default()
    }
}

impl FromStr for Platform {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Platform, &'static str> {
        let is_word = |word: &str| {
            !word.is_empty() && word.chars().all(|c| c.is_ascii_alphanumeric() || "_.".contains(c))
        };
        if text.starts_with("wasm") {
            return Err("the bot runs as WebAssembly only in the page that --web writes");
        }
        let is_triple = text.contains('-') && text.split('-').all(is_word) && !text.ends_with(".json");
        is_triple.then(|| Platform(text.into())).ok_or("expected a triple such as x86_64-pc-windows-gnu")
    }
}

impl fmt::Display for Platform {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn other_processors_go_by_debians_names() {
        for (triple, qemu, gcc) in [
            ("aarch64-unknown-linux-gnu", "aarch64", "aarch64-linux-gnu"),
            ("armv7-unknown-linux-gnueabihf", "arm", "arm-linux-gnueabihf"),
            ("i686-unknown-linux-gnu", "i386", "i686-linux-gnu"),
            ("riscv64gc-unknown-linux-gnu", "riscv64", "riscv64-linux-gnu"),
        ] {
            assert_eq!(Platform(triple.into()).debian_names(), (qemu, gcc.into()));
        }
    }
}
