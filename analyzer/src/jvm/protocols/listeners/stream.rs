//! Spring Cloud Stream. The configuration says which function beans are bound, to which
//! destinations, and through which broker.

use model::{Broker, CallSite, Kind, QueueBinding};

use super::listener::{Listener, broker_in, only_broker, setting};
use crate::jvm::{
    annotations::{self, BEAN, COMPONENT},
    build::Config,
    index::{Index, TypeId},
    protocols::{
        clients::PATTERN,
        service::{Implementation, Location, Name, Service},
    },
    syntax::{Annotation, Code, Function, TypeKind, TypeName, decapitalised, simple_name},
};

const STREAM: &str = "spring.cloud.stream";
const ARTIFACTS: [&str; 4] = [
    "spring-cloud-stream",
    "spring-cloud-starter-stream",
    "spring-cloud-azure-stream",
    "spring-cloud-gcp-pubsub-stream",
];
const FUNCTION_TYPES: [&str; 5] = ["Consumer", "Function", "BiConsumer", "BiFunction", "Supplier"];

/// A bean that Spring Cloud Function can bind.
struct FunctionBean<'i> {
    name: String,
    inputs: usize,
    has_output: bool,
    code: Implementation<'i>,
}

fn has_stream(index: &Index<'_>, classpath: &[usize]) -> bool {
    let mut artifacts =
        classpath.iter().flat_map(|module| index.project.modules[*module].artifacts());
    artifacts.any(|artifact| ARTIFACTS.iter().any(|start| artifact.starts_with(start)))
}

/// The classes with function beans that take input, in the modules that depend on Spring Cloud Stream.
pub(in crate::jvm::protocols) fn classes(index: &Index<'_>) -> Vec<TypeId> {
    let modules = &index.project.modules;
    let binds: Vec<_> = modules.iter().map(|module| has_stream(index, &module.classpath)).collect();
    if !binds.contains(&true) {
        return Vec::new();
    }
    let mut files = index.files_mentioning(&[&FUNCTION_TYPES[..4], &["Bean"]].concat());
    files.retain(|file| binds[index.source(*file).module]);
    let types = files.into_iter().flat_map(|file| index.types_in(file));
    types.filter(|id| beans(index, *id).iter().any(|bean| bean.inputs > 0)).collect()
}

fn beans<'i>(index: &'i Index<'i>, id: TypeId) -> Vec<FunctionBean<'i>> {
    let declared = index.get(id);
    let named = |annotations: &[Annotation], default: String| {
        let naming = annotations.iter().filter(|annotation| {
            matches!(simple_name(&annotation.name), "Bean" | "Component" | "Service")
        });
        let mut values = naming
            .filter_map(|annotation| annotation.argument("value").or(annotation.argument("name")));
        values.find_map(|value| index.evaluate(id, value.items().first()?).ok()).unwrap_or(default)
    };
    let factories = declared
        .functions
        .iter()
        .filter(|function| annotations::find(index, id, &function.annotations, BEAN).is_some());
    let mut beans: Vec<_> = factories
        .filter_map(|function| {
            let (inputs, has_output) = made_shape(index, id, function)?;
            let name = named(&function.annotations, function.name.clone());
            Some(FunctionBean {
                name,
                inputs,
                has_output,
                code: Implementation::new(id, id, function),
            })
        })
        .collect();
    if declared.kind == TypeKind::Class
        && let Some((inputs, has_output)) = class_shape(index, id)
        && annotations::on_type(index, id, COMPONENT).is_some()
    {
        let code = Implementation::named(index, id, if has_output { "apply" } else { "accept" });
        let name = named(&declared.annotations, decapitalised(&declared.name));
        beans.push(FunctionBean { name, inputs, has_output, code });
    }
    beans
}

/// How many inputs the function that a factory makes has, and whether it has an output.
fn made_shape(index: &Index<'_>, scope: TypeId, factory: &Function) -> Option<(usize, bool)> {
    let Some(used) = &factory.returns else {
        // Kotlin infers the type from `= Consumer<Order> { … }`.
        return factory.code()?.walk().find_map(|code| match code {
            Code::New(new) => Some(shape(&new.type_name)),
            Code::Call(_) => Some(None),
            _ => None,
        })?;
    };
    index.resolve(scope, &used.name).map_or_else(|| shape(used), |class| class_shape(index, class))
}

fn class_shape(index: &Index<'_>, class: TypeId) -> Option<(usize, bool)> {
    index.lineage(class).into_iter().flat_map(|owner| &index.get(owner).supertypes).find_map(shape)
}

fn shape(used: &TypeName) -> Option<(usize, bool)> {
    if let Some((parameters, result)) = used.text.split_once("->") {
        return Some((usize::from(!parameters.trim().ends_with("()")), result.trim() != "Unit"));
    }
    match simple_name(&used.name) {
        // Kafka's own `Consumer` has two type arguments.
        "Consumer" if used.arguments.len() < 2 => Some((1, false)),
        "Function" => Some((1, true)),
        "BiConsumer" => Some((2, false)),
        "BiFunction" => Some((2, true)),
        "Supplier" => Some((0, true)),
        _ => None,
    }
}

pub(super) fn read<'s>(service: &mut Service<'s>, classes: &[TypeId]) -> Vec<Listener<'s>> {
    let (index, config) = (service.index, service.config);
    if !has_stream(index, service.classpath()) && !config.has_under(STREAM) {
        return Vec::new();
    }
    let keys =
        ["spring.cloud.function.definition".to_owned(), format!("{STREAM}.function.definition")];
    let definition = setting(config, &keys).and_then(Result::ok);
    let types = service.types_mentioning(&[&FUNCTION_TYPES[..], &["Bean"]].concat());
    let beans: Vec<_> = types.into_iter().flat_map(|id| beans(index, id)).collect();
    // Without a definition, Spring binds a function only if it is the only one.
    let definition = match (definition, &beans[..]) {
        (Some(definition), _) => definition,
        (None, [only]) if !config.is_partial => only.name.clone(),
        (None, _) => return Vec::new(),
    };
    for bean in beans.iter().filter(|bean| classes.contains(&bean.code.class)) {
        let lines =
            bean.code.function.map_or(0..=0, |(_, function)| function.line..=function.end_line);
        service.explain(Kind::Message, bean.code.class.file, lines);
    }

    let artifacts: Vec<_> = service.artifacts().collect();
    let mut listeners = Vec::new();
    for function in definition.split(';').map(str::trim).filter(|function| !function.is_empty()) {
        // `a|b` is one function, which `a` feeds and `b` ends.
        let steps: Vec<_> = function.split(['|', ',']).map(str::trim).collect();
        let [first, last] = [steps[0], steps[steps.len() - 1]]
            .map(|name| beans.iter().find(|bean| bean.name == name));
        let binding = |suffix: &str| {
            let spellings =
                [steps.concat(), steps.join("|")].map(|name| format!("{name}-{suffix}"));
            let renamed = spellings
                .iter()
                .find_map(|name| config.get(&format!("{STREAM}.function.bindings.{name}"))?.ok());
            let configured = spellings
                .iter()
                .find(|name| config.has_under(&format!("{STREAM}.bindings.{name}.")));
            renamed.or(configured.cloned()).ok_or_else(|| spellings[0].clone())
        };
        let inputs = first.map_or(0, |bean| bean.inputs);
        let bindings = (0..).map_while(|position| match binding(&format!("in-{position}")) {
            Ok(name) => Some(name),
            Err(name) => (position < inputs).then_some(name),
        });
        let (Ok(output) | Err(output)) = binding("out-0");
        let replies = output_url(config, &artifacts, &output)
            .filter(|_| last.is_some_and(|bean| bean.has_output));
        let location = first.map_or_else(
            || {
                (
                    keys.iter()
                        .find_map(|key| config.get_with_file(key))
                        .map_or("", |(_, file)| file)
                        .to_owned(),
                    1,
                )
            },
            |bean| service.location(bean.code.place(index)),
        );
        listeners.extend(bindings.map(|name| Listener {
            replies: replies.iter().cloned().collect(),
            ..listener(service, &name, location.clone(), first.map(|bean| bean.code))
        }));
    }
    listeners
}

/// The listener of an input binding.
pub(super) fn listener<'s>(
    service: &Service<'s>,
    name: &str,
    location: Location,
    code: Option<Implementation<'s>>,
) -> Listener<'s> {
    let binding = Binding { config: service.config, name };
    let is_pattern = binding
        .of_binder("kafka", "consumer.destination-is-pattern")
        .is_some_and(|value| value == "true");
    let destination = binding
        .destination()
        .map(|name| if is_pattern { format!("{PATTERN}{name}") } else { name });
    let mut listener = Listener::new(Broker::Kafka, destination, location, code);
    listener.broker = binding.broker(&service.artifacts().collect::<Vec<_>>());
    listener.group = binding.get("group").and_then(Result::ok);
    // With RabbitMQ the destination is an exchange, and the binder makes a queue for the group.
    if let (Ok(Broker::RabbitMq), Ok(exchanges)) = (&listener.broker, &listener.destination) {
        let routing_key =
            binding.of_binder("rabbit", "consumer.binding-routing-key").unwrap_or_default();
        let bound = |exchange: &str| QueueBinding {
            exchange: exchange.trim().to_owned(),
            routing_key: routing_key.clone(),
        };
        listener.bindings = exchanges.split(',').map(bound).collect();
    }
    listener
}

/// The URL to which an output binding leads. A name without a binding is the destination itself.
pub(super) fn output_url(config: &Config, artifacts: &[&str], name: &str) -> Option<String> {
    let binding = Binding { config, name };
    let (broker, destination) = (
        binding.broker(artifacts).ok()?,
        binding.destination().unwrap_or_else(|_| "{}".to_owned()),
    );
    let destination = if broker == Broker::RabbitMq {
        let expression = binding.of_binder("rabbit", "producer.routing-key-expression");
        let key = expression.as_ref().map_or(destination.as_str(), |expression| {
            expression.strip_prefix('\'').and_then(|rest| rest.strip_suffix('\'')).unwrap_or("{}")
        });
        format!("{destination}/{key}")
    } else {
        destination
    };
    Some(CallSite::message_url(broker, &destination))
}

/// The settings of one binding.
struct Binding<'b> {
    config: &'b Config,
    name: &'b str,
}

impl Binding<'_> {
    fn get(&self, key: &str) -> Option<Name> {
        setting(
            self.config,
            &[format!("{STREAM}.bindings.{}.{key}", self.name), format!("{STREAM}.default.{key}")],
        )
    }

    fn of_binder(&self, binder: &str, key: &str) -> Option<String> {
        setting(self.config, &[format!("{STREAM}.{binder}.bindings.{}.{key}", self.name)])?.ok()
    }

    fn destination(&self) -> Name {
        self.get("destination").unwrap_or_else(|| {
            if self.config.is_partial {
                Err(format!(
                    "the settings of the binding `{}` are in a store that was not scanned",
                    self.name
                ))
            } else {
                Ok(self.name.to_owned())
            }
        })
    }

    fn broker(&self, artifacts: &[&str]) -> Result<Broker, String> {
        let of_binder = |binder: &str| {
            let kind = setting(self.config, &[format!("{STREAM}.binders.{binder}.type")])
                .and_then(Result::ok);
            broker_in(kind.as_deref().unwrap_or(binder))
        };
        let chosen = self
            .get("binder")
            .or_else(|| setting(self.config, &[format!("{STREAM}.default-binder")]));
        if let Some(binder) = chosen {
            let binder = binder?;
            return of_binder(&binder).ok_or_else(|| format!("the binder `{binder}` is not read"));
        }
        let binders = artifacts.iter().copied().filter(|artifact| artifact.contains("stream"));
        let sections = ["kafka", "rabbit", "rocketmq", "pulsar"].into_iter();
        let configured =
            sections.filter(|binder| self.config.has_under(&format!("{STREAM}.{binder}.")));
        let declared = self.config.map_section(&format!("{STREAM}.binders")).children();
        (only_broker(binders).or_else(|| only_broker(configured)))
            .or_else(|| only_broker(declared.iter().filter_map(|(_, binder)| binder.get("type"))))
            .ok_or_else(|| format!("the binder of `{}` is not in the sources", self.name))
    }
}
