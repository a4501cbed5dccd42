//! Hides the values in a request's path and keeps its shape.
//!
//! A path can hold a reset token or an e-mail address, yet matching needs the path. So each value
//! is replaced by a stand-in of the same length and the same classes of character. A recorded
//! route says which segments are values. Without one, a segment is judged by its looks.

mod declared;
mod looks;
mod route;
mod stand_in;

use percent_encoding::percent_decode_str;

pub use declared::DeclaredPaths;
pub use looks::looks_like_a_secret;
use route::Part;
pub use stand_in::is_masked;

/// `path` with its values masked. It must have no scheme, host or query.
///
/// `route` is the recorded route, in any framework's syntax. Masking twice equals masking once.
///
/// ```
/// assert_eq!(model::mask_path("/users/ann/cart", Some("/users/:name/cart")), "/users/xxx/cart");
/// assert_eq!(model::mask_path("/v2/orders/4711", None), "/v2/orders/1111");
/// ```
pub fn mask_path(path: &str, route: Option<&str>) -> String {
    route.map(PathMask::for_route).unwrap_or_default().apply(path, &|_, _| true)
}

/// Says whether two decoded segments, a real one and its stand-in, match the same endpoints.
pub type MatchesAlike<'a> = &'a dyn Fn(&str, &str) -> bool;

/// Masks the paths of one route. The default is for paths that have no route.
#[derive(Debug, Default)]
pub struct PathMask {
    parts: Vec<Part>,
    hides_unknown_segments: bool,
}

impl PathMask {
    /// Reads a route. One without a variable counts as none, since a tracer that knows no route
    /// often records the path in its place.
    pub fn for_route(route: &str) -> Self {
        let parts = route::parse(route);
        let is_template = parts.iter().any(|part| !matches!(part, Part::Literal(_)));
        Self { parts: if is_template { parts } else { Vec::new() }, ..Self::default() }
    }

    /// Whether its route has a variable or a wildcard.
    pub fn is_of_template(&self) -> bool {
        !self.parts.is_empty()
    }

    /// Takes every segment for a value, as a third party's path needs: any word of it can be the
    /// credential.
    pub fn everything() -> Self {
        Self { hides_unknown_segments: true, ..Self::default() }
    }

    /// Masks as much of each value as `matches_alike` allows.
    pub fn apply(&self, path: &str, matches_alike: MatchesAlike<'_>) -> String {
        let bare = path.trim_matches('/');
        let segments: Vec<_> = bare.split('/').collect();
        let decoded: Vec<_> = segments
            .iter()
            .map(|segment| percent_decode_str(segment).decode_utf8_lossy())
            .collect();
        let parts = route::align(&self.parts, &decoded);
        let mask = |((segment, decoded), part): ((&&str, &_), Option<&Part>)| match part {
            Some(Part::Literal(_)) => (*segment).to_owned(),
            Some(Part::Value(None) | Part::Values) => stand_in::of(segment, matches_alike),
            Some(Part::Value(Some(pattern))) => stand_in::of(segment, &|real, masked| {
                (pattern.matches(masked) || !pattern.matches(real)) && matches_alike(real, masked)
            }),
            _ if self.hides_unknown_segments => stand_in::of(segment, matches_alike),
            _ if looks::is_a_value(AsRef::as_ref(decoded)) => {
                let (value, verb) = looks::split_custom_verb(segment);
                let alike = |real: &str, masked: &str| {
                    matches_alike(&[real, verb].concat(), &[masked, verb].concat())
                };
                stand_in::of(value, &alike) + verb
            }
            _ => (*segment).to_owned(),
        };
        let masked: Vec<_> = segments.iter().zip(&decoded).zip(parts).map(mask).collect();
        let start = path.len() - path.trim_start_matches('/').len();
        [&path[..start], &masked.join("/"), &path[start + bare.len()..]].concat()
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;
    use crate::RequestPath;

    #[test]
    fn a_route_in_any_syntax_says_which_segments_are_values() {
        for route in [
            "/users/{name}/cart",
            "users/{name:alpha}/cart",
            "/Users/:name/cart",
            r"/users/:name(\w+)/cart",
            "/users/<string:name>/cart/",
            "^users/(?P<name>[^/]+)/cart/?$",
            "/users/[name]/cart",
            "/users/*/cart",
            "/users/:name/cart(.:format)",
            "/users/{name}/cart/{item?}",
            "/users/{name}",
        ] {
            assert_eq!(mask_path("/users/ann/cart", Some(route)), "/users/xxx/cart", "{route}");
        }
        for route in ["/f/{*rest}", "/f/*rest", "/f/<path:rest>", "/f/{rest...}", "/f/{rest:.+}"] {
            assert_eq!(mask_path("/f/my/notes.txt", Some(route)), "/f/xx/xxxxx.txt", "{route}");
        }
    }

    #[test]
    fn what_matching_needs_is_kept() {
        for (route, path, masked) in [
            ("/users/{name}", "/shop/users/ann/", "/shop/users/xxx/"),
            ("/2024-01/{name}", "/2024-01/ann", "/2024-01/xxx"),
            ("/api/**", "/api/orders/4711", "/api/orders/1111"),
            ("/{*path}", "/orders/4711", "/orders/1111"),
            ("/error", "/orders/4711", "/orders/1111"),
            ("/orders/4711", "/orders/4711", "/orders/1111"),
            ("/{repository}/{id}/{property}", "/people/ann/pets", "/people/xxx/pets"),
            ("{controller=Home}/{action=Index}/{id?}", "/Cart/Add/ann", "/Cart/Add/xxx"),
            ("/api/{version}/{name}", "/api/1.2/ann", "/api/1.2/xxx"),
            ("/jobs/{name}:start", "/jobs/night:start", "/jobs/xxxxx:start"),
            ("/pets/{kind:cat|dog}", "/pets/dog", "/pets/dog"),
            (r"/keys/{key:tok_\w+}", "/keys/tok_secret", "/keys/tok_xxxxxx"),
            ("/flags/{on}", "/flags/TRUE", "/flags/TRUE"),
        ] {
            assert_eq!(mask_path(path, Some(route)), masked, "{route}");
        }
    }

    #[test]
    fn without_a_route_a_segment_is_judged_by_its_looks() {
        for (path, masked) in [
            ("/users/ann%40example.org/verify", "/users/xxx%40xxxxxxx.xxx/verify"),
            ("/4d2a46c7-71cb-4cf1-b5bb-b68406d9da6f", "/1a1a11a1-11aa-1aa1-a1aa-a11111a1aa1a"),
            ("/reset/9f8e7dSECRET", "/reset/1x1x1xXXXXXX"),
            ("/invite/qZxKpWmTrLbN", "/invite/xXxXxXxXxXxX"),
            ("/hosts/10.0.3.7", "/hosts/11.1.1.1"),
            ("/jobs/4711:start", "/jobs/1111:start"),
            ("/assets/main.3f2a9b.js", "/assets/xxxx.1a1a1a.js"),
        ] {
            assert_eq!(mask_path(path, None), masked);
        }
        for words in [
            "/",
            "/api/v1/consignpriceservice/inside_pay_service",
            "/rest/api/2/oauth2/2fa/h2-console/v1beta1/1.1/sha256",
            "/people/search/findByNameAndAgeIn//PAYMENT_PENDING",
            "/%E7%94%A8%E6%88%B7",
        ] {
            assert_eq!(mask_path(words, None), words);
        }
    }

    #[test]
    fn a_number_fits_the_same_types() {
        for (number, masked) in [
            ("0", "0"),
            ("7", "9"),
            ("127", "111"),
            ("128", "999"),
            ("-128", "-111"),
            ("2147483647", "1111111111"),
            ("2147483648", "9999999999"),
            ("000000000042", "000000000011"),
            ("0x80", "0x99"),
            ("2.5e3", "1.1e1"),
        ] {
            assert_eq!(mask_path(number, Some("{id}")), masked);
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn a_mask_keeps_the_length_and_is_its_own_mask(
            path in "(/([a-gxA-G0-9@.:ä中%-]|%40|%2F|%41|%C3%A9|%FE){0,14}){1,4}",
            route in proptest::option::of(r"[/{}()<>:*?\[\]a-c\\ä]{0,12}|/\{a\}/\{b\}"),
        ) {
            let masked = mask_path(&path, route.as_deref());
            let lengths = |path| -> Vec<usize> {
                RequestPath::parse(path).segments().iter().map(|segment| segment.len()).collect()
            };
            prop_assert_eq!(masked.len(), path.len());
            prop_assert_eq!(lengths(&masked), lengths(&path));
            prop_assert_eq!(&mask_path(&masked, route.as_deref()), &masked);
        }
    }
}
