//! Cuts OTLP's spans of one process into several records, since one may hold a whole run.

use super::Framer;
use crate::framing::{BATCH, Fault, Place};

/// The keys of a `ResourceSpans` that hold its scopes.
const SCOPES: [&[u8]; 3] = [b"scopeSpans", b"scope_spans", b"instrumentationLibrarySpans"];

impl Framer<'_> {
    /// Copies a `ResourceSpans`. Whenever a batch is full, it emits the spans so far and begins the
    /// record anew, at another `place`. Spans that come before their resource must stay together.
    pub(super) fn copy_resource_spans(&mut self, place: &mut Place) -> Result<(), Fault> {
        if self.peek()? != b'{' {
            return self.copy_value();
        }
        let mut can_split = false;
        self.members(|this, key| {
            let key = &this.record[key];
            let is_scopes = SCOPES.contains(&key);
            can_split |= key == b"resource";
            if !(can_split && is_scopes && this.peek()? == b'[') {
                return this.copy_value();
            }
            can_split = false;
            this.copy_byte(b'[', "`[`")?;
            let head = this.record.clone();
            this.copy_elements(|this| this.copy_scope(&head, place))
        })
    }

    fn copy_scope(&mut self, outer_head: &[u8], place: &mut Place) -> Result<(), Fault> {
        if self.peek()? != b'{' {
            return self.copy_value();
        }
        let mut scope_start = Some(self.record.len());
        self.members(|this, key| {
            let is_spans = &this.record[key] == b"spans" && this.peek()? == b'[';
            let Some(start) = scope_start.take_if(|_| is_spans) else { return this.copy_value() };
            this.copy_byte(b'[', "`[`")?;
            let head = [outer_head, &this.record[start..]].concat();
            let mut is_first = true;
            this.copy_elements(|this| {
                // A head that outweighs its spans would be copied over and over.
                if !is_first && this.record.len() >= BATCH.max(2 * head.len()) {
                    this.begin_anew(&head, place)?;
                }
                is_first = false;
                this.copy_value()
            })
        })
    }

    /// Closes the record after a span and its comma, and opens another that begins with `head`.
    fn begin_anew(&mut self, head: &[u8], place: &mut Place) -> Result<(), Fault> {
        self.record.truncate(self.record.trim_ascii_end().len() - 1);
        self.record.extend(b"]}]}");
        self.emit(*place)?;
        self.record.extend(head);
        // Counted from there, an offset into the new record is the right place in the stream.
        let (here, length) = (self.scanner.place(), Place::default().after(head));
        *place = Place { line: here.line - length.line, byte: here.byte - length.byte };
        Ok(())
    }

    /// Copies the rest of an array but for its elements, at each of which it calls `each`.
    fn copy_elements(
        &mut self,
        mut each: impl FnMut(&mut Self) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        if self.peek_copying()? != b']' {
            each(self)?;
            while self.peek_copying()? == b',' {
                self.copy_byte(b',', "`,`")?;
                self.peek_copying()?;
                each(self)?;
            }
        }
        self.copy_byte(b']', "`,` or `]`")
    }
}
