//! What fields hold: initial values, properties and injected beans.

use super::{
    super::annotations::{self, BEAN, COMPONENT, PROPERTIES},
    CLIENTS,
    frame::Frame,
    service::{Service, Summary},
    value::{self, Kind, Value, Values, bind, text, tidy, unknown},
};
use crate::jvm::{
    index::{FunctionId, TypeId},
    protocols::quoted_text,
    syntax::{Annotation, Body, Code, Field, Language, Parameter, TypeName, simple_name},
};

impl<'i> Service<'i> {
    /// What the field holds in an object of the class `this`; none if there is no such field.
    pub(super) fn field(&mut self, this: TypeId, name: &str) -> Option<Values> {
        let (owner, field) = self.declaration(this, name)?;
        let key = (this, name.to_owned());
        if let Some(known) = self.fields.get(&key) {
            self.early_reads += usize::from(known.is_empty());
            return Some(known.clone());
        }
        self.fields.insert(key.clone(), Vec::new());
        let (early_reads, summaries) = (self.early_reads, self.summaries.len());
        let used = field.variable.type_name.as_ref();
        let mut values = match self.settings_prefix(this) {
            Some(prefix) if !field.annotations.iter().any(is_injection) => {
                self.setting(Some(this), &prefix, name)
            }
            _ => self.annotated(owner, &field.annotations).unwrap_or_default(),
        };
        if values.is_empty() {
            values = self.assigned(this, owner, name);
        }
        if let (true, Some(code)) = (values.is_empty(), &field.value) {
            values = Frame::new(self, this, owner).value(code);
        }
        if values.is_empty() {
            values = self.inject(owner, name, used, &field.annotations);
        }
        // A function that a constructor calls may have seen the field without its value.
        if self.early_reads > early_reads {
            self.summaries.truncate(summaries);
        }
        let values = self.typed(owner, used, tidy(values));
        self.fields.insert(key, values.clone());
        Some(values)
    }

    /// A parameter of a Kotlin class's primary constructor, which its initializers can read.
    pub(super) fn class_parameter(
        &mut self,
        this: TypeId,
        class: TypeId,
        name: &str,
    ) -> Option<Values> {
        (self.index.source(class.file).language == Language::Kotlin).then_some(())?;
        let parameters = &self.index.members(class).constructors.first()?.parameters;
        let position = parameters.iter().position(|parameter| parameter.name == name)?;
        let key = (this, format!("({name})"));
        if let Some(known) = self.fields.get(&key) {
            return Some(known.clone());
        }
        self.fields.insert(key.clone(), Vec::new());
        let given = self.constructions(this, class, parameters).into_iter();
        let values = tidy(given.flat_map(|mut all| all.swap_remove(position)).collect());
        let values = self.typed(class, Some(&parameters[position].type_name), values);
        self.fields.insert(key, values.clone());
        Some(values)
    }

    /// A field of which only the type is to be believed.
    pub(super) fn opaque_field(&self, this: TypeId, name: &str) -> Option<Values> {
        let (owner, field) = self.declaration(this, name)?;
        Some(self.typed(owner, field.variable.type_name.as_ref(), unknown(name)))
    }

    pub(super) fn is_bean(&self, id: TypeId) -> bool {
        annotations::on_type(self.index, id, COMPONENT).is_some()
            || annotations::on_type(self.index, id, PROPERTIES).is_some()
    }

    /// The property `name` of the settings under `prefix`, whose class is `class`.
    pub(super) fn setting(&mut self, class: Option<TypeId>, prefix: &str, name: &str) -> Values {
        let key = format!("{prefix}.{name}").trim_start_matches('.').to_owned();
        let declared = class.and_then(|class| self.declaration(class, name));
        let used =
            declared.and_then(|(owner, field)| Some((owner, field.variable.type_name.as_ref()?)));
        if let Some((owner, used)) = used {
            let item = used.arguments.get(1).filter(|_| used.name.ends_with("Map"));
            let inner = self.index.resolve(owner, &item.unwrap_or(used).name);
            if item.is_some() || (inner.is_some() && self.property(&key).is_none()) {
                return vec![Value::new(Kind::Settings(inner), key)];
            }
        }
        let default = |this: &mut Self| {
            let (owner, field) = declared?;
            let written =
                field.annotations.iter().find(|annotation| annotation.name == "DefaultValue");
            let written =
                written.and_then(|annotation| this.argument(owner, annotation, "value")).map(text);
            written.or_else(|| Some(Frame::new(this, owner, owner).value(field.value.as_ref()?)))
        };
        let listed = |this: &Self| {
            let items =
                this.config.list(&key).into_iter().map(|item| Value::new(Kind::Named, item));
            Some(items.collect::<Values>()).filter(|items| !items.is_empty())
        };
        self.property(&key)
            .map(text)
            .or_else(|| listed(self))
            .or_else(|| default(self))
            .unwrap_or_else(|| unknown(&key))
    }

    pub(super) fn property(&self, key: &str) -> Option<String> {
        self.config.raw(key).map(|_| self.fill(&format!("${{{key}}}")))
    }

    /// With a hole for each placeholder that has no value.
    pub(super) fn fill(&self, written: &str) -> String {
        self.config.fill_or(written, &value::hole)
    }

    fn declaration(&self, this: TypeId, name: &str) -> Option<(TypeId, &'i Field)> {
        let index = self.index;
        let mut owners = index.lineage(this).into_iter();
        owners.find_map(|owner| {
            Some((
                owner,
                index.members(owner).fields.iter().find(|field| field.variable.name == name)?,
            ))
        })
    }

    fn settings_prefix(&self, id: TypeId) -> Option<String> {
        let settings = annotations::on_type(self.index, id, PROPERTIES)?;
        Some(settings.texts(self.index, &["prefix", "value"]).into_iter().flatten().collect())
    }

    /// What `@Value` gives.
    fn annotated(&self, scope: TypeId, annotations: &[Annotation]) -> Option<Values> {
        let Some(value) = annotations.iter().find(|annotation| is_value(annotation)) else {
            return self.injected_name(scope, annotations);
        };
        // MicroProfile and Micronaut name a key, where Spring writes a placeholder.
        let of_key = || {
            let default =
                self.argument(scope, value, "defaultValue").map(|default| format!(":{default}"));
            Some(format!(
                "${{{}{}}}",
                self.argument(scope, value, "name")?,
                default.unwrap_or_default()
            ))
        };
        let written = self.argument(scope, value, "value").or_else(of_key)?;
        let written = quoted_text(&written).unwrap_or(&written);
        Some(if written.contains("#{") { unknown(written) } else { text(self.fill(written)) })
    }

    fn argument(&self, scope: TypeId, annotation: &Annotation, name: &str) -> Option<String> {
        self.index.evaluate(scope, annotation.argument(name)?.items().first()?).ok()
    }

    /// What constructors, injecting setters and `@PostConstruct` methods leave in a field.
    fn assigned(&mut self, this: TypeId, owner: TypeId, name: &str) -> Values {
        let index = self.index;
        let touches = |body: &Body| {
            let is_field =
                |code: &Code| matches!(code, Code::Name(own) if simple_name(own) == name);
            body.mentions(name) && body.code().walk().any(is_field)
        };
        let mut values = Vec::new();
        for class in
            index.lineage(this).into_iter().filter(|id| index.lineage(*id).contains(&owner))
        {
            let members = index.members(class);
            for constructor in
                members.constructors.iter().filter(|constructor| touches(&constructor.body))
            {
                let parameters = &constructor.parameters;
                let summary =
                    Frame::new(self, this, class).run(parameters, constructor.body.code());
                for arguments in self.constructions(this, class, parameters) {
                    values.extend(left_in(&summary, name, &arguments));
                }
            }
            for id in index.functions(class) {
                let function = index.function(id);
                if function.annotations.iter().any(is_injection)
                    && function.body.as_ref().is_some_and(touches)
                    && let Some(summary) = self.summary(this, id)
                {
                    let given = self.annotated(class, &function.annotations).map(|only| vec![only]);
                    let given = given.unwrap_or_else(|| self.injected(class, self.parameters(id)));
                    values.extend(left_in(&summary, name, &given));
                }
            }
        }
        values
    }

    /// The arguments that a constructor of `class` gets when an object of the class `this` is made.
    pub(super) fn constructions(
        &mut self,
        this: TypeId,
        class: TypeId,
        own: &[Parameter],
    ) -> Vec<Vec<Values>> {
        let index = self.index;
        let mut makers = Vec::new();
        let is_below = |id: &TypeId| *id != class && index.lineage(*id).contains(&class);
        if let Some(below) = index.lineage(this).into_iter().rfind(is_below) {
            for constructor in &index.members(below).constructors {
                let parameters = &constructor.parameters;
                let summary =
                    Frame::new(self, this, below).run(parameters, constructor.body.code());
                let summary = std::rc::Rc::new(summary);
                let given = self.constructions(this, below, parameters);
                makers.extend(given.into_iter().map(|given| (summary.clone(), given)));
            }
        } else {
            let names: Vec<_> =
                index.lineage(this).iter().map(|id| &*index.get(*id).name).collect();
            for bean in self.beans(&names, |used| {
                used.is_some_and(|used| names.contains(&simple_name(&used.name)))
            }) {
                let given = self.injected(bean.owner, self.parameters(bean));
                makers.extend(self.summary(bean.owner, bean).map(|summary| (summary, given)));
            }
        }
        let mut found = Vec::new();
        for (summary, given) in makers {
            let fitting = summary
                .constructs
                .iter()
                .filter(|(id, all)| *id == class && all.len() == own.len());
            let bound =
                |values: &Values| values.iter().flat_map(|value| bind(value, &given)).collect();
            found.extend(fitting.map(|(_, arguments)| arguments.iter().map(bound).collect()));
        }
        if found.is_empty() { vec![self.injected(class, own)] } else { found }
    }

    pub(super) fn injected(&mut self, scope: TypeId, parameters: &[Parameter]) -> Vec<Values> {
        let each = parameters.iter().map(|Parameter { name, type_name, annotations }| {
            let value = self.annotated(scope, annotations);
            value.unwrap_or_else(|| self.inject(scope, name, Some(type_name), annotations))
        });
        each.collect()
    }

    /// The bean that Spring would choose for a variable, as far as it has a base URL.
    pub(super) fn inject(
        &mut self,
        scope: TypeId,
        name: &str,
        used: Option<&TypeName>,
        annotations: &[Annotation],
    ) -> Values {
        let Some(used) = used else { return unknown(name) };
        let kind = self.kind(scope, used);
        let is_client = match kind {
            Kind::Instance(id) => self.shared.declared.contains_key(&id),
            _ => matches!(kind, Kind::Template | Kind::Fluent | Kind::Named),
        };
        let same =
            |other: &TypeName| other.name.ends_with(&used.name) || used.name.ends_with(&other.name);
        let names = [&CLIENTS[..], &[simple_name(&used.name)]].concat();
        let mut beans = if is_client {
            self.beans(&names, |returned| returned.is_some_and(same))
        } else {
            Vec::new()
        };
        if is_client && !used.name.ends_with("Builder") {
            beans.extend(self.inferred_beans(&names, kind));
        }
        let wanted = self.names(scope, annotations).pop().unwrap_or_else(|| name.to_owned());
        let function = |id: &FunctionId| self.index.function(*id);
        let is_named = |id: &FunctionId| {
            function(id).name == wanted
                || self.names(id.owner, &function(id).annotations).contains(&wanted)
        };
        let is_primary =
            |id: &FunctionId| function(id).annotations.iter().any(|a| a.name == "Primary");
        let chosen = match (beans.iter().find(|id| is_primary(id)), wanted == name) {
            (Some(primary), true) => Some(*primary),
            _ => beans.iter().copied().find(is_named),
        };
        let chosen = chosen.or_else(|| beans.pop().filter(|_| beans.is_empty()));
        let made = chosen.and_then(|bean| self.made_by(bean)).filter(|made| !made.is_empty());
        let hint =
            format!("{wanted} {}", if matches!(kind, Kind::Instance(_)) { &used.name } else { "" });
        let made = made.or_else(|| self.customized_url(&used.name).filter(|_| is_client).map(text));
        let made = made.unwrap_or_else(|| unknown(hint.trim()));
        made.iter().map(|value| value.with(kind, &value.text)).collect()
    }

    fn made_by(&mut self, bean: FunctionId) -> Option<Values> {
        // A bean may be made from another of its type, and so seem to be made from itself.
        let key = (bean.owner, format!("{}()", self.index.function(bean).name));
        if let Some(known) = self.fields.get(&key) {
            return Some(known.clone());
        }
        self.fields.insert(key.clone(), Vec::new());
        let summary = self.summary(bean.owner, bean)?;
        let given = self.injected(bean.owner, self.parameters(bean));
        let made: Values =
            summary.returns.iter().flat_map(|returned| bind(returned, &given)).collect();
        self.fields.insert(key, made.clone());
        Some(made)
    }

    /// The `@Bean` methods of this service whose type `fits`, in files that hold one of `names`.
    fn beans(&self, names: &[&str], fits: impl Fn(Option<&TypeName>) -> bool) -> Vec<FunctionId> {
        let index = self.index;
        let files = self.shared.bean_files.iter().copied().filter(|file| {
            self.classpath.contains(&index.source(*file).module)
                && names.iter().any(|name| index.has_word(*file, name))
        });
        let is_bean = |id: &FunctionId| {
            let function = index.function(*id);
            fits(function.returns.as_ref())
                && annotations::find(index, id.owner, &function.annotations, BEAN).is_some()
        };
        let types = files.flat_map(|file| index.types_in(file));
        types.flat_map(|id| index.functions(id)).filter(is_bean).collect()
    }

    /// Kotlin's `@Bean` functions that declare no type, and make a value of this kind.
    fn inferred_beans(&mut self, names: &[&str], kind: Kind) -> Vec<FunctionId> {
        let mut beans = self.beans(names, |returned| returned.is_none());
        beans.retain(|id| {
            !self.index.function(*id).name.ends_with("Builder")
                && self.made_by(*id).is_some_and(|made| made.iter().any(|value| value.kind == kind))
        });
        beans
    }

    /// The names that annotations give to a bean, or ask for.
    fn names(&self, scope: TypeId, annotations: &[Annotation]) -> Vec<String> {
        let naming = annotations.iter().filter(|annotation| {
            matches!(simple_name(&annotation.name), "Qualifier" | "Resource" | "Named" | "Bean")
        });
        let names = naming.flat_map(|annotation| {
            ["value", "name"].map(|key| self.argument(scope, annotation, key))
        });
        names.flatten().collect()
    }
}

fn left_in(summary: &Summary, field: &str, arguments: &[Values]) -> Values {
    summary
        .fields
        .get(field)
        .into_iter()
        .flatten()
        .flat_map(|value| bind(value, arguments))
        .collect()
}

fn is_value(annotation: &Annotation) -> bool {
    matches!(simple_name(&annotation.name), "Value" | "ConfigProperty" | "Property")
}

fn is_injection(annotation: &Annotation) -> bool {
    let name = simple_name(&annotation.name);
    matches!(name, "Value" | "Autowired" | "Inject" | "Resource" | "PostConstruct")
}
