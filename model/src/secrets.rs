//! URLs as they may be shown. This works on text, since a malformed URL holds credentials too.

/// `url` without its user, password, query and fragment.
pub fn safe_url(url: &str) -> String {
    let scheme_end = url.find("://").filter(|&end| !url[..end].contains([':', '?', '@']));
    let (scheme, rest) = url.split_at(scheme_end.map_or(0, |end| end + 3));
    let (login, rest) = rest.rsplit_once('@').unwrap_or(("", rest));
    if login.contains(['?', '#']) {
        // The `@` ends a password that holds one of these, or else it lies in the query.
        return format!("{scheme}…");
    }
    format!("{scheme}{}", rest.split(['?', '#']).next().unwrap_or_default())
}

/// `message` with [`safe_url`] in the place of each URL, and of each `USER:PASSWORD@HOST`.
pub fn without_credentials(message: &str) -> String {
    let safe = |spaced: &str| {
        let word = spaced.trim_start_matches(['`', '\'', '"', '(']);
        let opening = &spaced[..spaced.len() - word.len()];
        let bare = word.trim_end().trim_end_matches(['`', '\'', '"', ')', ':', ',', '.', ';']);
        let user = bare.split_once(':').filter(|(_, rest)| rest.contains('@'));
        // A drive's letter is no user, and a path has no password.
        let has_login = user.is_some_and(|(user, _)| user.len() > 1 && !user.contains(['/', '\\']));
        if bare.contains("://") || has_login {
            [opening, &safe_url(bare), &word[bare.len()..]].concat()
        } else {
            spaced.to_owned()
        }
    };
    message.split_inclusive(char::is_whitespace).map(safe).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_secret_parts_of_a_message_go() {
        for (message, safe) in [
            ("cannot read https://me:pw@host/a?key=1: no", "cannot read https://host/a: no"),
            ("value 'a=1=http://me:p/w@host' for", "value 'a=1=http://host' for"),
            ("`me:pw@host:9200` is\nno", "`host:9200` is\nno"),
            ("http://me:p?w@host", "http://…"),
            ("http://host/a?user=me@corp&key=1", "http://…"),
        ] {
            assert_eq!(without_credentials(message), safe);
        }
        for plain in [r"C:\ci\job@2\a.xml", "/ci/job@2/a.xml:3: why?", "git@host:org/repo.git"] {
            assert_eq!(without_credentials(plain), plain);
        }
    }
}
