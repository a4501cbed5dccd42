//! The objects, lists, functions and classes that an evaluation makes. Nothing is ever freed: the
//! budget bounds their number, and they all go when the project is done.

use std::{
    ops::{Index, IndexMut},
    path::PathBuf,
};

use foldhash::{HashMap, fast::RandomState};
use indexmap::IndexMap;

use super::{Arguments, ClassId, Import, ObjectId, Value};
use crate::code::{Class, Code, FileId, Function, Site, Type};

#[derive(Default)]
pub(super) struct Heap<'a> {
    objects: Vec<Object>,
    pub(super) lists: Vec<Vec<Value>>,
    pub(super) closures: Vec<Closure<'a>>,
    pub(super) classes: Vec<ClassValue<'a>>,
    pub(super) modules: Vec<(Vec<FileId>, Option<PathBuf>)>,
    pub(super) thunks: Vec<Thunk<'a>>,
    /// The fields that were set in the uncertain branches that are running, with their old values.
    journal: Vec<(Slot, Option<Value>)>,
    /// For each of those branches, the first object that it made.
    open_branches: Vec<ObjectId>,
}

/// A field of an object, or a variable of a scope.
pub(super) type Slot = (ObjectId, String);
/// The values that a branch left in slots.
pub(super) type Writes = IndexMap<Slot, Value, RandomState>;

/// Anything that has named members, a scope included.
pub(super) struct Object {
    pub(super) kind: Kind,
    pub(super) fields: IndexMap<String, Value, RandomState>,
    /// The modules or objects whose members it has too.
    pub(super) includes: Vec<Value>,
    /// Whether it may have fields that evaluation has not seen.
    pub(super) is_open: bool,
    /// Whether one of its fields has been given another value.
    pub(super) is_overwritten: bool,
    pub(super) tag: Option<usize>,
}

impl Object {
    pub(super) fn class(&self) -> Option<ClassId> {
        if let Kind::Instance(class) = self.kind { Some(class) } else { None }
    }
}

pub(super) enum Kind {
    Plain,
    Instance(ClassId),
    Library(Box<Symbol>),
    Scope { parent: Option<ObjectId>, file: FileId },
}

/// Something of a library, known by how the code got it.
#[derive(Clone)]
pub(crate) struct Symbol {
    /// The package and the members that lead to it, joined by dots. Calls leave no trace here:
    /// `new Kafka().consumer()` is `kafkajs.Kafka.consumer`.
    pub(crate) name: String,
    /// Whether the name starts with a global that nothing declares, and not with a package.
    pub(crate) is_global: bool,
    /// The symbol of which it is a member or the result.
    pub(crate) parent: Option<Value>,
    /// The arguments, if it is the result of a call.
    pub(crate) arguments: Option<Arguments>,
    /// The place of that call.
    pub(crate) site: Option<Site>,
}

/// A function with the scope that it captured.
#[derive(Clone)]
pub(crate) struct Closure<'a> {
    pub(crate) code: &'a Function,
    pub(crate) file: FileId,
    /// The class that declares it.
    pub(crate) class: Option<ClassId>,
    /// The receiver to which it is bound.
    pub(crate) this: Option<Value>,
    pub(super) scope: ObjectId,
    /// The arguments that `bind` or `partial` gave it.
    pub(super) bound: Option<Box<Arguments>>,
}

pub(crate) struct ClassValue<'a> {
    pub(crate) code: &'a Class,
    pub(crate) file: FileId,
    /// The scope of its static fields.
    pub(super) statics: ObjectId,
    /// The scope in which it was declared.
    pub(super) outer: ObjectId,
    pub(super) bases: Option<Vec<Value>>,
    pub(super) instances: Vec<ObjectId>,
    /// The instance that stands in wherever only the type is known.
    pub(super) stand_in: Option<Value>,
    /// The methods declared outside it that have been sought, by name.
    pub(super) outside_methods: HashMap<String, Option<(&'a Function, FileId)>>,
}

/// How to work out a deferred value.
#[derive(Clone)]
pub(super) enum Thunk<'a> {
    Code(&'a Code, ObjectId),
    Import(Import),
    /// A member of an import, or of such a member.
    Member(Value, &'a str),
    /// The class or symbol that a type names.
    Type(&'a Type, ObjectId),
    /// A value of a declared type, for which evaluation gave only this unknown or library value.
    Typed(&'a Type, ObjectId, Value, Site),
    /// The instance that stands in for a class.
    Instance(Value),
    Running,
    Done(Value),
}

impl<'a> Heap<'a> {
    pub(super) fn object(&mut self, kind: Kind) -> ObjectId {
        let (fields, includes) = (IndexMap::default(), Vec::new());
        let object =
            Object { kind, fields, includes, is_open: false, is_overwritten: false, tag: None };
        self.objects.push(object);
        ObjectId(self.objects.len() - 1)
    }

    pub(super) fn object_count(&self) -> usize {
        self.objects.len()
    }

    pub(super) fn scope_in(&mut self, parent: ObjectId) -> ObjectId {
        self.object(Kind::Scope { parent: Some(parent), file: self.file_of(parent) })
    }

    pub(super) fn file_of(&self, scope: ObjectId) -> FileId {
        if let Kind::Scope { file, .. } = self[scope].kind { file } else { 0 }
    }

    pub(super) fn parent_of(&self, scope: ObjectId) -> Option<ObjectId> {
        if let Kind::Scope { parent, .. } = self[scope].kind { parent } else { None }
    }

    pub(super) fn defer(&mut self, thunk: Thunk<'a>) -> Value {
        self.thunks.push(thunk);
        Value::Deferred(self.thunks.len() - 1)
    }

    /// The value of a deferred one that has been forced already. Any other stays as it is.
    pub(super) fn resolved<'v>(&'v self, value: &'v Value) -> &'v Value {
        let Value::Deferred(id) = value else { return value };
        if let Thunk::Done(done) = &self.thunks[*id] { done } else { value }
    }

    pub(super) fn closure(&mut self, closure: Closure<'a>) -> Value {
        self.closures.push(closure);
        Value::Function(self.closures.len() - 1)
    }

    pub(super) fn set(&mut self, object: ObjectId, name: &str, value: Value) {
        let old = self[object].fields.insert(name.to_owned(), value);
        self[object].is_overwritten |= old.is_some();
        // No branch takes back a write to an object that was made inside it.
        if self.open_branches.last().is_some_and(|first_new| object < *first_new) {
            self.journal.push(((object, name.to_owned()), old));
        }
    }

    /// Starts a branch whose writes can be taken back.
    pub(super) fn begin_branch(&mut self) -> (usize, ObjectId) {
        self.open_branches.push(ObjectId(self.objects.len()));
        (self.journal.len(), ObjectId(self.objects.len()))
    }

    /// Takes back all that the branch wrote, but to the objects that it made.
    pub(super) fn cancel_branch(&mut self, (start, first_new): (usize, ObjectId)) {
        self.open_branches.pop();
        let writes = self.journal.split_off(start).into_iter().rev();
        for ((object, name), old) in writes.filter(|((object, _), _)| *object < first_new) {
            match old {
                Some(old) => self[object].fields.insert(name, old),
                None => self[object].fields.shift_remove(&name),
            };
        }
    }

    /// Takes back what the branch wrote over, and gives the values that it left. New fields stay,
    /// as do the fields of the objects that the branch made.
    pub(super) fn end_branch(&mut self, (start, first_new): (usize, ObjectId)) -> Writes {
        self.open_branches.pop();
        let mut writes = Writes::default();
        for ((object, name), old) in self.journal.split_off(start) {
            if object < first_new
                && let indexmap::map::Entry::Vacant(slot) = writes.entry((object, name.clone()))
                && let Some(field) = self.objects[object.0].fields.get_mut(&name)
            {
                slot.insert(field.clone());
                if let Some(old) = old {
                    *field = old;
                }
            }
        }
        writes
    }
}

impl Index<ObjectId> for Heap<'_> {
    type Output = Object;

    fn index(&self, id: ObjectId) -> &Object {
        &self.objects[id.0]
    }
}

impl IndexMut<ObjectId> for Heap<'_> {
    fn index_mut(&mut self, id: ObjectId) -> &mut Object {
        &mut self.objects[id.0]
    }
}
