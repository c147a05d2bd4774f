//! Durations as Go writes them.

use std::time::Duration;

use jiff::SignedDuration;

/// Parses a duration such as `10s` or `1h30m`. A negative one counts as zero.
pub(crate) fn parse(text: &str) -> Result<Duration, String> {
    if text == "0" {
        return Ok(Duration::ZERO);
    }
    match text.parse::<SignedDuration>() {
        Ok(duration) => Ok(duration.try_into().unwrap_or_default()),
        Err(_) => Err(format!(
            "{text:?} is not a duration such as 500ms, 10s or 1h30m"
        )),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn go_syntax_is_read() {
        let millis = |text| super::parse(text).map(|duration| duration.as_millis()).ok();
        assert_eq!(millis("0"), Some(0));
        assert_eq!(millis("0s"), Some(0));
        assert_eq!(millis("-5s"), Some(0));
        assert_eq!(millis("250ms"), Some(250));
        assert_eq!(millis("1h30m0s"), Some(5_400_000));
        assert_eq!(millis("1.5h"), Some(5_400_000));
        assert_eq!(millis("10"), None);
        assert_eq!(millis("1d"), None);
    }
}
