//! One definition of a gRPC service.

use model::{Address, RpcSystem};

#[derive(Clone, Debug, Default)]
pub(crate) struct ProtoService {
    /// The `package` of its file, which may be empty.
    pub(crate) package: String,
    pub(crate) name: String,
    /// The file that defines it, relative to the scanned folder.
    pub(crate) file: String,
    pub(crate) methods: Vec<ProtoMethod>,
    /// What options such as `java_package` call the package of its generated code.
    pub(super) code_packages: Vec<String>,
}

#[derive(Clone, Debug)]
pub(crate) struct ProtoMethod {
    pub(crate) name: String,
    pub(crate) line: u32,
    pub(crate) is_deprecated: bool,
}

impl ProtoService {
    /// Its name in requests and spans, such as `shop.v1.Stock`.
    pub(crate) fn wire_name(&self) -> String {
        if self.package.is_empty() {
            self.name.clone()
        } else {
            format!("{}.{}", self.package, self.name)
        }
    }

    /// The method for which a generator writes `code_name`, in any language's letter case.
    pub(crate) fn method(&self, code_name: &str) -> Option<&ProtoMethod> {
        let wanted = folded(code_name);
        let exact = self.methods.iter().find(|method| method.name == code_name);
        exact.or_else(|| self.methods.iter().find(|method| folded(&method.name) == wanted))
    }

    pub(crate) fn address(&self, method: &ProtoMethod) -> Address {
        Address::rpc(RpcSystem::Grpc, &self.wire_name(), &method.name)
    }

    /// Whether its file names this as the package of its generated code.
    pub(crate) fn is_generated_into(&self, package: &str) -> bool {
        let mut own = self.code_packages.iter().chain([&self.package]);
        !package.is_empty() && own.any(|own| words(own) == words(package))
    }

    /// How well the place from which code imports a service agrees with this definition. A package
    /// that an option names is certain. Otherwise generators derive the import from the proto
    /// package or from the file's path, so each word that they share counts.
    pub(super) fn fit_to(&self, hint: &str) -> usize {
        if self.is_generated_into(hint) {
            return usize::MAX;
        }
        let own = [words(&self.package), words(&self.file)].concat();
        words(hint).iter().filter(|word| own.contains(word)).count()
    }
}

/// A name in lower case without underscores, hyphens and spaces, in which its spellings in all
/// languages agree.
pub(crate) fn folded(name: &str) -> String {
    let kept =
        name.chars().filter(|letter| !matches!(letter, '_' | '-') && !letter.is_whitespace());
    kept.flat_map(char::to_lowercase).collect()
}

fn words(path: &str) -> Vec<String> {
    path.split(['.', '/']).filter(|word| !word.is_empty()).map(folded).collect()
}
