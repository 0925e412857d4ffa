//! Dates and times, in UTC, and waiting.

use std::time::{Duration, Instant};

use super::error::Result;

const POLL: Duration = Duration::from_millis(100);

/// The UTC day of a time in seconds since 1970.
pub fn date_of(time: i64) -> String {
    let moment = time::OffsetDateTime::from_unix_timestamp(time);
    moment.unwrap_or(time::OffsetDateTime::UNIX_EPOCH).date().to_string()
}

pub fn days_ago(days: u32) -> String {
    date_of(time::OffsetDateTime::now_utc().unix_timestamp() - i64::from(days) * 86_400)
}

pub fn today() -> String {
    days_ago(0)
}

pub fn parse_day(date: &str) -> Option<time::Date> {
    time::Date::parse(date, time::macros::format_description!("[year]-[month]-[day]")).ok()
}

pub fn days_since(date: &str) -> Option<i64> {
    let day = parse_day(date)?;
    Some((time::OffsetDateTime::now_utc().date() - day).whole_days().max(0))
}

/// The current time to the second, such as `2026-03-01T09:15:00Z`.
pub fn now() -> String {
    let now = time::OffsetDateTime::now_utc();
    format!("{}T{:02}:{:02}:{:02}Z", now.date(), now.hour(), now.minute(), now.second())
}

/// Calls `look` repeatedly until its result satisfies `is_done` or the timeout passes. Returns the last
/// result.
pub fn poll<T>(
    timeout: Option<Duration>,
    mut look: impl FnMut() -> Result<T>,
    is_done: impl Fn(&T) -> bool,
) -> Result<T> {
    let start = Instant::now();
    loop {
        let seen = look()?;
        let left = timeout.map_or(POLL, |timeout| timeout.saturating_sub(start.elapsed()));
        if is_done(&seen) || left.is_zero() {
            return Ok(seen);
        }
        std::thread::sleep(left.min(POLL));
    }
}
