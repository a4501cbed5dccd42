//! How a test's runner knows the test. Filters are written from this, and never from an id.

/// What a test's listener or report says of where the test is written. A parameterised test has
/// one selector for all its rows.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Selector {
    /// A method or a class that Maven or Gradle runs.
    Jvm {
        /// The binary name of the class, such as `shop.CartTest$Empty`.
        class: String,
        /// The bare name of the method. Without it, the selector stands for the whole class and
        /// the classes nested in it.
        method: Option<String>,
        /// Whether the runner knows the test as `method[row]`, as JUnit 4 does.
        rows: bool,
        /// The Maven plugin that ran it.
        plugin: MavenPlugin,
    },
    /// A scenario.
    Cucumber {
        /// Its name. That of an outline may hold `<placeholders>`.
        name: String,
        /// The path or URI of its feature file.
        feature: Option<String>,
        /// The JVM class that started Cucumber.
        class: Option<String>,
        /// The Maven plugin that ran that class.
        plugin: MavenPlugin,
    },
    /// A function or a file of pytest.
    Pytest {
        /// Its node id without parameters, such as `api/test_cart.py::TestFull::test_refuses`.
        node: String,
    },
    /// A test or a file of Playwright.
    Playwright {
        /// Its file, relative to the folder of the tests.
        file: String,
        /// The titles of its `describe`s, and then its own. Empty for the whole file.
        titles: Vec<String>,
    },
    /// A kind that a later version wrote.
    Unknown,
}

/// The two plugins of Maven that run tests. Each has a filter of its own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum MavenPlugin {
    /// It runs in the phase `test`.
    Surefire,
    /// It runs in the phase `integration-test`.
    Failsafe,
    /// Either of them, or no Maven at all.
    #[default]
    Unknown,
}

impl Selector {
    /// The selector of a JVM method. A name that Java does not allow, such as a sentence in Kotlin
    /// or Spock, does not fit into a filter, and gives the whole class.
    pub fn method(class: &str, method: &str) -> Self {
        let method = is_java_name(method).then(|| method.to_owned());
        Self::Jvm { class: class.to_owned(), method, rows: false, plugin: MavenPlugin::Unknown }
    }

    /// The selector of a scenario, as Cucumber's own reports know it.
    pub fn scenario(name: &str, feature: Option<&str>) -> Self {
        let feature = feature.map(str::to_owned);
        Self::Cucumber { name: name.to_owned(), feature, class: None, plugin: MavenPlugin::Unknown }
    }

    /// The JVM class that holds the test or starts it, and the plugin that runs that class.
    pub fn class(&self) -> Option<(&str, MavenPlugin)> {
        match self {
            Self::Jvm { class, plugin, .. } | Self::Cucumber { class: Some(class), plugin, .. } => {
                Some((class, *plugin))
            }
            _ => None,
        }
    }

    /// Takes from the selector in another report of the same test what only a build tool knows:
    /// the plugin, and the class that started a scenario.
    pub fn complete_from(&mut self, other: &Self) {
        let Some((other_class, other_plugin)) = other.class() else { return };
        if let Self::Cucumber { class, .. } = self {
            class.get_or_insert_with(|| other_class.to_owned());
        }
        if let Self::Jvm { plugin, .. } | Self::Cucumber { plugin, .. } = self
            && *plugin == MavenPlugin::Unknown
        {
            *plugin = other_plugin;
        }
    }
}

/// Whether `text` can be the name of a Java method, or one part of that of a class.
pub fn is_java_name(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|letter| letter.is_alphanumeric() || "_$".contains(letter))
}
