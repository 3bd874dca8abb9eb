//! How values are written for people, alike in the terminal, in reports and in pictures.

/// A gap in percent, or a dash if there is none. One that is not zero never shows as zero.
pub(crate) fn percent(gap: Option<f64>) -> String {
    gap.map_or("-".into(), |gap| match gap * 100.0 {
        0.0 => "0%".into(),
        ..0.01 => "<0.01%".into(),
        percent => format!("{percent:.2}%"),
    })
}

/// Such as `1 instance` or `2 instances`.
#[cfg(feature = "cli")]
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Replaces control characters, and others that XML forbids, by spaces.
pub(crate) fn printable(text: &str) -> String {
    text.replace(
        |letter: char| letter.is_control() || matches!(letter, '\u{FFFE}' | '\u{FFFF}'),
        " ",
    )
}
