//! A quicker way through what traces mostly consist of: objects, arrays, strings with no escape
//! and whole numbers.
//!
//! `serde_json` gets every other value. It also gets all of a record that fails here, so it alone
//! says what is wrong and where.

#![expect(clippy::inline_always, reason = "most tokens are shorter than the call is long")]

use serde::{
    Deserialize, Deserializer,
    de::{
        DeserializeSeed, MapAccess, SeqAccess, Visitor,
        value::{BorrowedStrDeserializer, SeqDeserializer},
    },
};
use wide::u8x16;

use super::nesting::container_length;

/// What `serde_json` would give, or nothing.
pub(super) fn parse<'a, T: Deserialize<'a>>(text: &'a str) -> Option<T> {
    let mut reader = Reader { text, next: 0 };
    let value = T::deserialize(&mut reader).ok()?;
    reader.peek().is_err().then_some(value)
}

#[derive(Debug, thiserror::Error)]
#[error("not plain JSON")]
struct GivenUp;

impl serde::de::Error for GivenUp {
    fn custom<T>(_: T) -> Self {
        Self
    }
}

struct Reader<'a> {
    text: &'a str,
    next: usize,
}

impl<'a> Reader<'a> {
    /// The next byte that is not white space, which stays unread.
    #[inline(always)]
    fn peek(&mut self) -> Result<u8, GivenUp> {
        match self.text.as_bytes().get(self.next) {
            Some(&byte) if byte > b' ' => Ok(byte),
            _ => self.peek_after_space(),
        }
    }

    #[inline(never)]
    fn peek_after_space(&mut self) -> Result<u8, GivenUp> {
        loop {
            match *self.text.as_bytes().get(self.next).ok_or(GivenUp)? {
                b' ' | b'\t' | b'\r' | b'\n' => self.next += 1,
                byte => return Ok(byte),
            }
        }
    }

    #[inline(always)]
    fn pass(&mut self, byte: u8) -> Result<(), GivenUp> {
        if self.text.as_bytes().get(self.next) != Some(&byte) && self.peek_after_space()? != byte {
            return Err(GivenUp);
        }
        self.next += 1;
        Ok(())
    }

    /// Reads the string at the next byte, if there is one and it has no escape.
    #[inline(always)]
    fn plain_string(&mut self) -> Option<&'a str> {
        let [b'"', content @ ..] = self.text.as_bytes().get(self.next..)? else { return None };
        let (start, length) = (self.next + 1, plain_length(content));
        if content.get(length) != Some(&b'"') {
            return None;
        }
        self.next += length + 2;
        Some(&self.text[start..start + length])
    }

    /// Reads the plain string or the number of digits alone at the next byte, as it is written.
    #[inline(always)]
    fn plain_scalar(&mut self) -> Option<&'a str> {
        let start = self.next;
        if self.plain_string().is_none() {
            let rest = self.text.as_bytes().get(start..)?;
            let digits = rest.iter().take_while(|byte| byte.is_ascii_digit()).count();
            match rest.split_at(digits) {
                ([] | [b'0', _, ..], _) | (_, [b'.' | b'e' | b'E', ..]) => return None,
                _ => self.next += digits,
            }
        }
        Some(&self.text[start..self.next])
    }

    /// Reads the key and the value of the attribute at the next byte, if it has the usual form.
    #[inline(always)]
    fn string_attribute(&mut self) -> Option<[&'a str; 2]> {
        let mut ahead = Self { ..*self };
        ahead.pass_exactly(br#"{"key":"#)?;
        let key = ahead.plain_string()?;
        ahead.pass_exactly(br#","value":{"stringValue":"#)?;
        let value = ahead.plain_string()?;
        ahead.pass_exactly(b"}}")?;
        *self = ahead;
        Some([key, value])
    }

    #[inline(always)]
    fn pass_exactly<const N: usize>(&mut self, bytes: &[u8; N]) -> Option<()> {
        (self.text.as_bytes().get(self.next..)?.first_chunk()? == bytes).then(|| self.next += N)
    }

    /// Has `serde_json` read the next value.
    #[inline(never)]
    fn hand_over<T>(
        &mut self,
        read: impl FnOnce(&mut Slow<'a>) -> serde_json::Result<T>,
    ) -> Result<T, GivenUp> {
        let mut slow = Slow::from_str(self.any_value()?);
        read(&mut slow).and_then(|value| slow.end().map(|()| value)).map_err(|_| GivenUp)
    }

    /// The text of the next value, unchecked.
    fn any_value(&mut self) -> Result<&'a str, GivenUp> {
        let (first, start) = (self.peek()?, self.next);
        if self.plain_string().is_none() {
            let rest = &self.text.as_bytes()[start..];
            self.next += match first {
                b'{' | b'[' | b'"' => container_length(rest).ok_or(GivenUp)?,
                _ => rest.iter().take_while(|byte| !matches!(byte, b',' | b']' | b'}')).count(),
            };
        }
        self.text.get(start..self.next).ok_or(GivenUp)
    }
}

type Slow<'a> = serde_json::Deserializer<serde_json::de::StrRead<'a>>;

/// How many bytes come before a quote, a backslash or a control character.
#[inline(always)]
fn plain_length(bytes: &[u8]) -> usize {
    let (blocks, rest) = bytes.as_chunks();
    for (index, &block) in blocks.iter().enumerate() {
        let block = u8x16::from_array(block);
        let is = |byte| block.simd_eq(u8x16::splat(byte));
        let is_control = block.min(u8x16::splat(0x1f)).simd_eq(block);
        let ends = (is(b'"') | is(b'\\') | is_control).to_bitmask();
        if ends != 0 {
            return index * 16 + ends.trailing_zeros() as usize;
        }
    }
    blocks.len() * 16 + plain_length_at_end(rest)
}

#[cold]
fn plain_length_at_end(bytes: &[u8]) -> usize {
    bytes.iter().take_while(|byte| !matches!(byte, b'"' | b'\\' | ..=0x1f)).count()
}

macro_rules! handed_over {
    ($($method:ident($($argument:ident: $type:ty),*))*) => {$(
        fn $method<V: Visitor<'a>>(self, $($argument: $type,)* visitor: V) -> Result<V::Value, GivenUp> {
            self.hand_over(|slow| slow.$method($($argument,)* visitor))
        }
    )*};
}

macro_rules! as_string {
    ($($method:ident)*) => {$(
        #[inline(always)]
        fn $method<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, GivenUp> {
            self.peek()?;
            match self.plain_string() {
                Some(text) => visitor.visit_borrowed_str(text),
                None => self.hand_over(|slow| slow.$method(visitor)),
            }
        }
    )*};
}

type Names = &'static [&'static str];

impl<'a> Deserializer<'a> for &mut Reader<'a> {
    type Error = GivenUp;

    as_string!(deserialize_str deserialize_string deserialize_identifier);

    handed_over! {
        deserialize_any() deserialize_bool() deserialize_char() deserialize_unit()
        deserialize_i8() deserialize_i16() deserialize_i32() deserialize_i64() deserialize_f32()
        deserialize_u8() deserialize_u16() deserialize_u32() deserialize_u64() deserialize_f64()
        deserialize_bytes() deserialize_byte_buf() deserialize_tuple(length: usize)
        deserialize_unit_struct(name: &'static str)
        deserialize_tuple_struct(name: &'static str, length: usize)
        deserialize_enum(name: &'static str, variants: Names)
    }

    #[inline]
    fn deserialize_ignored_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, GivenUp> {
        self.peek()?;
        match self.plain_scalar() {
            Some(_) => visitor.visit_unit(),
            None => self.hand_over(|slow| slow.deserialize_ignored_any(visitor)),
        }
    }

    #[inline]
    fn deserialize_newtype_struct<V: Visitor<'a>>(
        self,
        name: &'static str,
        visitor: V,
    ) -> Result<V::Value, GivenUp> {
        self.peek()?;
        if name == ATTRIBUTE {
            let Some(texts) = self.string_attribute() else {
                return visitor.visit_newtype_struct(self);
            };
            let texts = texts.into_iter().map(BorrowedStrDeserializer::new);
            return visitor.visit_seq(SeqDeserializer::new(texts));
        }
        if name == RAW {
            return match self.plain_scalar() {
                Some(text) => visitor.visit_borrowed_str(text),
                None => visitor.visit_newtype_struct(self),
            };
        }
        self.hand_over(|slow| slow.deserialize_newtype_struct(name, visitor))
    }

    #[inline]
    fn deserialize_option<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, GivenUp> {
        if self.peek()? == b'n' && self.text.as_bytes()[self.next..].starts_with(b"null") {
            self.next += "null".len();
            return visitor.visit_none();
        }
        visitor.visit_some(self)
    }

    #[inline]
    fn deserialize_seq<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, GivenUp> {
        self.pass(b'[')?;
        let value = visitor.visit_seq(Members { reader: self, is_first: true })?;
        self.pass(b']').map(|()| value)
    }

    #[inline]
    fn deserialize_map<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value, GivenUp> {
        self.pass(b'{')?;
        let value = visitor.visit_map(Members { reader: self, is_first: true })?;
        self.pass(b'}').map(|()| value)
    }

    #[inline]
    fn deserialize_struct<V: Visitor<'a>>(
        self,
        _: &'static str,
        _: Names,
        visitor: V,
    ) -> Result<V::Value, GivenUp> {
        self.deserialize_map(visitor)
    }
}

/// The name of a newtype around an attribute of OTLP, which most of a trace's bytes are in. One that
/// is written as `{"key":"…","value":{"stringValue":"…"}}` is given to the visitor as a sequence of
/// those two strings, and any other as a newtype, which is what `serde_json` always does.
pub(in crate::formats) const ATTRIBUTE: &str = "Attribute";

/// The name of a newtype that wants a value as it is written. The text of a plain string or a whole
/// number is given to the visitor as a string, and any other value as a newtype.
pub(super) const RAW: &str = "Raw";

/// What lies between a pair of brackets or braces.
struct Members<'r, 'a> {
    reader: &'r mut Reader<'a>,
    is_first: bool,
}

impl Members<'_, '_> {
    /// Goes to the next one, if there is one before `end`.
    #[inline]
    fn advance(&mut self, end: u8) -> Result<bool, GivenUp> {
        if self.reader.peek()? == end {
            return Ok(false);
        }
        if !std::mem::take(&mut self.is_first) {
            self.reader.pass(b',')?;
        }
        Ok(true)
    }
}

impl<'a> SeqAccess<'a> for Members<'_, 'a> {
    type Error = GivenUp;

    #[inline]
    fn next_element_seed<T: DeserializeSeed<'a>>(
        &mut self,
        seed: T,
    ) -> Result<Option<T::Value>, GivenUp> {
        if self.advance(b']')? { seed.deserialize(&mut *self.reader).map(Some) } else { Ok(None) }
    }

    /// A guess, which spares the list of a span's attributes from growing.
    #[inline]
    fn size_hint(&self) -> Option<usize> {
        (self.reader.text.as_bytes().get(self.reader.next) != Some(&b']')).then_some(8)
    }
}

impl<'a> MapAccess<'a> for Members<'_, 'a> {
    type Error = GivenUp;

    #[inline]
    fn next_key_seed<K: DeserializeSeed<'a>>(
        &mut self,
        seed: K,
    ) -> Result<Option<K::Value>, GivenUp> {
        match self.advance(b'}')? {
            false => Ok(None),
            true if self.reader.peek()? == b'"' => seed.deserialize(&mut *self.reader).map(Some),
            true => Err(GivenUp),
        }
    }

    #[inline]
    fn next_value_seed<V: DeserializeSeed<'a>>(&mut self, seed: V) -> Result<V::Value, GivenUp> {
        self.reader.pass(b':')?;
        seed.deserialize(&mut *self.reader)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use proptest::{prelude::*, sample::Index, test_runner::RngSeed};
    use serde_json::{Value, json};

    use super::{super::Raw, *};

    #[derive(Debug, Deserialize)]
    #[expect(dead_code, reason = "the fields are compared as they are shown")]
    struct Sample<'a> {
        texts: Vec<Option<String>>,
        map: BTreeMap<String, i64>,
        any: Value,
        #[serde(borrow)]
        raw: Vec<Raw<'a>>,
    }

    fn both(text: &str) -> [String; 2] {
        [parse::<Sample<'_>>(text), serde_json::from_str(text).ok()]
            .map(|parsed| format!("{parsed:?}"))
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
        })]

        #[test]
        fn it_agrees_with_serde_json_on_sound_and_on_damaged_text(
            text in r#"[a-z é]{0,40}|[\\"{}\[\],:a\n]{0,20}"#,
            (place, removed, added) in (any::<Index>(), 0..2_usize, r#"[\\"{}\[\],:n10.e \t\x0cé]?"#),
        ) {
            let sample = json!({
                "texts": [text, null], "map": { &text: -1 }, "any": [text, 1.5, {}],
                "raw": [text, 7, 0, 10, 1e30, true, { "a": [] }], "other": [text], "word": text,
                "number": 100, "fraction": 0.5,
            });
            for sound in [format!("{sample}"), format!("{sample:#}\n")] {
                let [quick, slow] = both(&sound);
                prop_assert!(quick == slow && quick != "None", "{quick} for {sound}");
                let mut damaged: Vec<_> = sound.chars().collect();
                let place = place.index(damaged.len());
                damaged.splice(place..place + removed, added.chars());
                let [quick, slow] = both(&String::from_iter(damaged));
                prop_assert_eq!(quick, slow);
            }
        }
    }
}
