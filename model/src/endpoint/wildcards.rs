//! The wildcards of topics and routing keys.

/// Matches the words of a name. The first of the wildcards takes one word, and the second any number.
pub fn wildcards_match(pattern: &str, name: &str, separator: char, [one, many]: [&str; 2]) -> bool {
    let words: Vec<_> = name.split(separator).collect();
    // For each number of leading words, whether the pattern so far can take exactly those.
    let mut takes = vec![false; words.len() + 1];
    takes[0] = true;
    for part in pattern.split(separator) {
        if part == many {
            let first = takes.iter().position(|&taken| taken).unwrap_or(takes.len());
            takes[first..].fill(true);
        } else {
            for (position, word) in words.iter().enumerate().rev() {
                takes[position + 1] = takes[position] && (part == one || part == *word);
            }
            takes[0] = false;
        }
    }
    takes[words.len()]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_routing_key_is_matched_word_by_word() {
        for (pattern, key, expected) in [
            ("*.orange.*", "quick.orange.fox", true),
            ("*.orange.*", "quick.orange.new.fox", false),
            ("lazy.#", "lazy", true),
            ("lazy.#", "lazy.pink.new.fox", true),
            ("#.fox", "quick.fox", true),
            ("a.#.b", "a.b.c", false),
            ("paid", "repaid", false),
        ] {
            assert_eq!(wildcards_match(pattern, key, '.', ["*", "#"]), expected, "{pattern} {key}");
        }
    }
}
