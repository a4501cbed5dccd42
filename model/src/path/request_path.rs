//! The path of a request, split as Spring splits it.

use std::borrow::Cow;

use memchr::{memchr, memchr2};
use percent_encoding::percent_decode_str;

/// The path of a URL. It never shows the query or matrix parameters, which can hold secrets.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RequestPath<'a> {
    encoded: &'a str,
    segments: Vec<Cow<'a, str>>,
    trailing_slash: bool,
}

impl<'a> RequestPath<'a> {
    /// Reads a path or a whole URL. Segments are split first and decoded afterwards, so `%2F`
    /// stays inside its segment.
    pub fn parse(target: &'a str) -> Self {
        let (_, path) = split_url(target);
        let encoded = path.strip_prefix('/').unwrap_or(path);
        let mut segments = Vec::with_capacity(8);
        if memchr2(b'%', b';', encoded.as_bytes()).is_some() {
            let decoded = |segment| percent_decode_str(segment).decode_utf8_lossy();
            segments.extend(bare_segments(encoded).map(decoded));
        } else {
            let mut rest = encoded;
            while let Some(slash) = position(rest, b'/') {
                segments.push(rest[..slash].into());
                rest = &rest[slash + 1..];
            }
            segments.push(rest.into());
        }
        let trailing_slash = segments.pop_if(|last| last.is_empty()).is_some();
        Self { encoded, trailing_slash: trailing_slash && !segments.is_empty(), segments }
    }

    /// The host of a URL, without credentials and with its port.
    pub fn host_of(target: &str) -> Option<&str> {
        split_url(target).0
    }

    /// The decoded segments. The root has none, and a trailing slash adds none.
    #[inline]
    pub fn segments(&self) -> &[Cow<'a, str>] {
        &self.segments
    }

    /// Whether a slash follows the last segment.
    #[inline]
    pub fn has_trailing_slash(&self) -> bool {
        self.trailing_slash
    }

    /// The path as it is shown, less its leading slash, where that needs no copy.
    pub fn plain(&self) -> Option<&'a str> {
        Some(self.encoded).filter(|encoded| memchr(b';', encoded.as_bytes()).is_none())
    }

    /// The segments that follow `prefix`, if the path begins with it.
    #[inline]
    pub fn after(&self, prefix: &[String]) -> Option<&[Cow<'a, str>]> {
        let (head, rest) = self.segments.split_at_checked(prefix.len())?;
        head.iter().eq(prefix).then_some(rest)
    }
}

impl std::fmt::Display for RequestPath<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        bare_segments(self.encoded).try_for_each(|segment| write!(f, "/{segment}"))
    }
}

fn split_url(target: &str) -> (Option<&str>, &str) {
    let url = &target[..memchr2(b'?', b'#', target.as_bytes()).unwrap_or(target.len())];
    let Some(slash) = position(url, b'/') else { return (None, url) };
    let (scheme, rest) = url.as_bytes().split_at(slash);
    if !matches!((scheme, rest), ([.., b':'], [b'/', b'/', ..])) {
        return (None, url);
    }
    let rest = &url[slash + 2..];
    let (authority, path) = rest.split_at(position(rest, b'/').unwrap_or(rest.len()));
    let host = authority.bytes().rposition(|byte| byte == b'@').map_or(0, |at| at + 1);
    (Some(&authority[host..]), path)
}

/// Segments are so short that `str::find` takes longer to start than this takes to end.
fn position(text: &str, wanted: u8) -> Option<usize> {
    text.bytes().position(|byte| byte == wanted)
}

fn bare_segments(path: &str) -> impl Iterator<Item = &str> {
    path.split('/').map(|segment| segment.split_once(';').map_or(segment, |(bare, _)| bare))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn splits_before_decoding_and_shows_no_secret() {
        let url = "https://me:pw@shop:8443/keys/a%2Fb;jsessionid=s/c+d/?next=http://x/y#top";
        let path = RequestPath::parse(url);
        assert_eq!(path.segments(), ["keys", "a/b", "c+d"]);
        assert!(path.has_trailing_slash());
        assert_eq!(path.to_string(), "/keys/a%2Fb/c+d/");
        assert_eq!(RequestPath::host_of(url), Some("shop:8443"));
    }

    #[test]
    fn the_root_has_no_segments() {
        for target in ["", "/", "http://shop", "http://shop/?a=1", "/;jsessionid=1"] {
            let path = RequestPath::parse(target);
            assert!(path.segments().is_empty() && !path.has_trailing_slash(), "{target}");
            assert_eq!(path.to_string(), "/");
        }
    }

    #[test]
    fn a_url_inside_a_path_is_part_of_the_path() {
        assert_eq!(RequestPath::parse("/go/http://x/y").segments(), ["go", "http:", "", "x", "y"]);
    }
}
