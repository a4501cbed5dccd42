//! Every spelling of a time gives the same instant, or says why it cannot.

use jiff::tz::TimeZone;
use model::{Time, TimeError};
use proptest::{prelude::*, test_runner::RngSeed};

#[test]
fn spellings_of_one_instant() {
    let berlin = TimeZone::get("Europe/Berlin").unwrap();
    for text in [
        "2026-03-13T14:00:05Z",
        " 2026-03-13 14:00:05z ",
        "2026-03-13T15:00:05,000+01:00[Europe/Berlin]",
        "2026-03-13 09:00:05 -0500",
        "2026-03-13 19:30:05 GMT+5:30",
        "20260313T140005Z",
        "2026/3/13 15:00:05",
        "13.03.2026 15:00:05",
        "13/03/2026 15:00:05",
        "3/13/2026 3:00:05 PM",
        "March 13th, 2026 at 2:00:05 p.m. UTC",
        "Fri, 13 Mar 2026 14:00:05 GMT",
        "Fri Mar 13 15:00:05 CET 2026",
        "Mar 13, 2026 @ 15:00:05.000",
        "2026-03-13 23:00:05 Asia/Tokyo",
        // 20,525 days, 14 hours and 5 seconds.
        "1773410405",
        "1773410405,0",
        "1773410405000",
        "1,773,410,405,000",
        "1773410405000000",
        "1773410405000000000",
        "1.773410405E+12",
    ] {
        let time = Time::parse(text, Some(&berlin)).map(|time| time.to_string());
        assert_eq!(time.as_deref(), Ok("2026-03-13T14:00:05Z"), "{text}");
    }
}

#[test]
fn doubtful_times_name_their_cause() {
    let check = |text: &str, zone, error: fn(String) -> TimeError| {
        assert_eq!(Time::parse(text, zone), Err(error(text.to_owned())));
    };
    check("01/02/2026 10:00:00Z", None, TimeError::DateOrder);
    check("13/03/26 10:00:00Z", None, TimeError::DateOrder);
    check("1.77E+12", None, TimeError::Rounded);
    check("1,77341E+12", None, TimeError::Rounded);
    check("2026-03-13T14:00:05", None, TimeError::NoZone);
    check("2026-03-13T14:00:05 IST", None, TimeError::ZoneName);
    for text in ["", "46094.58", "202603131400", "20260313140005", "2026-02-30T10:00:00Z"] {
        check(text, None, TimeError::Unreadable);
    }
    let berlin = TimeZone::get("Europe/Berlin").unwrap();
    check("2026-10-25 02:30:00", Some(&berlin), TimeError::ClockChange);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn a_time_survives_being_written(micros in 1_000_000_000_000_000_i64..4_000_000_000_000_000) {
        let time = Time::from_micros(micros);
        let seconds = format!("{}.{:06}", micros / 1_000_000, micros % 1_000_000);
        for text in [time.to_string(), seconds, micros.to_string(), format!("{micros}999")] {
            prop_assert_eq!(Time::parse(&text, None), Ok(time));
        }
    }

    #[test]
    fn an_error_quotes_the_text(text in "[0-9:.,/ TZEe+é年-]{0,30}") {
        if let Err(error) = Time::parse(&text, None) {
            prop_assert!(error.to_string().contains(text.trim()));
        }
    }
}
