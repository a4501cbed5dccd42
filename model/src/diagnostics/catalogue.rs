//! Every message that spancov can give. A row is an explanation, a name, a slug and a level.
//!
//! An explanation is what `spancov explain SLUG` prints and what `docs/messages.md` lists. It says
//! what happened, what that does to the figure, and what to do. The text of the message itself, with
//! the names and places of one occurrence, is written where it is raised.

use super::slug::catalogue;

catalogue! {
    "Usage and configuration" {
        /// `spancov.toml` is not valid TOML, or it has an unknown key, a value of the wrong type,
        /// or an exclusion with no key. Correct the line that the message names. `spancov COMMAND
        /// --help` describes the option behind each key.
        BadConfig = "bad-config", Error;
        /// An argument is missing or misplaced, or would have no effect on this command. Follow the
        /// help line of the message.
        BadUsage = "bad-usage", Error;
        /// `spancov init` would overwrite an existing `spancov.toml`. Edit that file, or give
        /// `--force` to replace it.
        ConfigExists = "config-exists", Error;
        /// Nothing says where the system's endpoints come from. Give `--source DIR` or `--inventory
        /// FILE`, or set `[sources]` in `spancov.toml`.
        NoSources = "no-sources", Error;
        /// Nothing says where the traces are. Give `--traces` with a file, a folder or a store's
        /// URL, or let `spancov run` collect them while the tests run.
        NoTraces = "no-traces", Error;
        /// `spancov doctor` was given no sources, traces or test reports. Give at least one of
        /// them.
        NothingToCheck = "nothing-to-check", Error;
        /// A file pattern is malformed or matches no file. Check it against the working folder;
        /// patterns in `spancov.toml` are relative to that file.
        BadGlob = "bad-glob", Error;
        /// A time cannot be read, a period ends before it starts, or tests ran during the period
        /// that was given as idle. Write times as RFC 3339, such as `2026-03-01T09:00:00Z`.
        BadRange = "bad-range", Error;
        /// Two outputs would go to the same place, or this command cannot write that format. Give
        /// each `-o FORMAT=FILE` a file of its own.
        BadOutput = "bad-output", Error;
        /// An output names a file that the command reads or records to, and would destroy it.
        /// Choose another name. Only a gate that passes may renew its own base.
        OutputIsInput = "output-is-input", Error;
        /// `--source-url` or `--trace-url` is not an http or https address with the placeholders
        /// that it needs. Write it as the message shows.
        BadLinkTemplate = "bad-link-template", Error;
        /// A saved inventory or coverage is broken, or is not the kind of file that the command
        /// needs. Write it again with `-o json`, or correct the place that the message names.
        BadStoredFile = "bad-stored-file", Error;
        /// A saved file was written by a later spancov, in a format that this one cannot read.
        /// Upgrade spancov.
        NewerSchema = "newer-schema", Error;
        /// A file cannot be opened or parsed, or is larger than spancov accepts. A file that you
        /// named stops the command. A file that a scan came across is left out, so endpoints or
        /// settings may be missing. Repair the file, or check its permissions.
        UnreadableFile = "unreadable-file", Warning(Either);
        /// An output cannot be written, for the reason that the operating system gives. Check the
        /// folder and its permissions. Any earlier version of the file is left whole.
        UnwritableFile = "unwritable-file", Error;
        /// `[services.NAME]` in `spancov.toml` names no service of the inventory, so its settings
        /// have no effect. Use the name that `spancov scan` lists, and put the name from the traces
        /// in `aliases`.
        UnknownConfiguredService = "unknown-configured-service", Warning(Either);
        /// An `[[exclude]]` rule matches no endpoint, and so has no effect. Write its path as
        /// `spancov scan` lists it, without the base path, or delete the rule.
        UnusedExclusion = "unused-exclusion", Notice;
        /// An option names a service that the inventory lacks. Use a name that `spancov scan`
        /// lists.
        NoSuchService = "no-such-service", Error;
    }

    "Reading sources" {
        /// The folder of sources does not exist. Check the path.
        MissingSource = "missing-source", Error;
        /// The path of the sources is a file. Name the folder of the service or of the whole
        /// repository. Give an API document or a saved scan with `--inventory`.
        SourceNotAFolder = "source-not-a-folder", Error;
        /// The folder of sources cannot be listed. Check its permissions. A subfolder that cannot
        /// be listed only gives the warning `unreadable-file`.
        UnreadableSource = "unreadable-source", Error;
        /// No endpoint was found, or all are excluded, so there is nothing to cover and `report`
        /// stops. Usually the folder is the wrong one: name the folder that holds the services'
        /// sources.
        NoEndpoints = "no-endpoints", Warning(High);
        /// The scan found ways into a service that it could not read, so the total is short and the
        /// figure may be too high. List their endpoints in a file for `--inventory`, or accept the
        /// gap with an `[[exclude]]` rule for their `file`.
        UnresolvedMappings = "unresolved-mappings", Warning(High);
        /// A path or name uses a constant whose value is not in the scanned sources. Scan the
        /// module that defines it too, or list the endpoint in an inventory file.
        UnresolvedConstant = "unresolved-constant", Unresolved;
        /// A `${key}` has no value in the configuration and no default. Choose the `--profile` that
        /// sets it, give it a default, or list the endpoint in an inventory file.
        UnresolvedPlaceholder = "unresolved-placeholder", Unresolved;
        /// A path holds a Spring expression (`#{…}`) that only the running application can
        /// evaluate. List the endpoint in an inventory file.
        UnresolvedExpression = "unresolved-expression", Unresolved;
        /// A declared path has unpaired braces, an invalid regular expression, or bytes that are
        /// not UTF-8. Correct it in the source.
        InvalidPath = "invalid-path", Unresolved;
        /// A route's path is computed at run time, or nothing shows where its router is mounted.
        /// List the endpoint in an inventory file.
        UnresolvedRoute = "unresolved-route", Unresolved;
        /// A prefix that applies to many routes cannot be evaluated, so their paths may be wrong.
        /// Make it a constant, or take the service's endpoints from its API document or from
        /// Actuator.
        UnresolvedPrefix = "unresolved-prefix", Unresolved;
        /// A JAX-RS sub-resource locator returns a class that is not known, or leads back to
        /// itself. List the endpoints below it in an inventory file.
        UnresolvedLocator = "unresolved-locator", Unresolved;
        /// A controller extends or implements a type that is not in the scanned sources, and that
        /// type may declare mappings. Scan its sources too, or give the API document that it is
        /// generated from. This is only a notice where the controller overrides nothing unknown.
        MissingSupertype = "missing-supertype", Unresolved;
        /// A class has mappings, but nothing shows that it is a controller. If a custom annotation
        /// makes it one, scan that annotation's sources too. This is only a notice where the class
        /// has no such annotation.
        NotAController = "not-a-controller", Unresolved;
        /// A source file cannot be parsed in full. What could be read counts, and endpoints in the
        /// rest may be missing. Correct the file. This is only a notice where the error cannot hide
        /// an endpoint.
        SyntaxError = "syntax-error", Unresolved;
        /// A service declares HTTP routes in a way that spancov does not read. Give its OpenAPI
        /// document or a list of its endpoints with `--inventory`.
        UnsupportedRoutes = "unsupported-routes", Unresolved;
        /// A service is written in a language or framework that spancov does not read. Give its API
        /// document or a list of its endpoints with `--inventory`, or exclude its folder.
        UnreadService = "unread-service", Unresolved;
        /// A servlet is registered in a way that does not show its paths or methods. List its
        /// endpoints in an inventory file.
        UnreadServlet = "unread-servlet", Unresolved;
        /// A service accepts WebSocket connections, which spancov does not count. List the
        /// handshake's path in an inventory file, or exclude the file.
        UnreadWebsocket = "unread-websocket", Unresolved;
        /// A service listens for messages, and the topic or queue cannot be worked out from its
        /// sources. List the listener in an inventory file, as `SERVICE KAFKA TOPIC`.
        UnreadListener = "unread-listener", Unresolved;
        /// A service serves RPC methods whose names cannot be worked out, usually because the
        /// `.proto` file is not among the sources. Give it with `--inventory SERVICE=FILE.proto`.
        UnreadRpc = "unread-rpc", Unresolved;
        /// A service serves GraphQL, and its schema was not found. Give it with `--inventory
        /// SERVICE=schema.graphql`.
        UnreadGraphql = "unread-graphql", Unresolved;
        /// A build file names a module whose folder is missing or empty, as happens with a Git
        /// submodule that is not checked out. Check it out, or exclude the build file.
        MissingModule = "missing-module", Unresolved;
        /// A gateway forwards requests to a service that was not scanned. Scan that service too,
        /// give its endpoints with `--inventory`, or exclude the route's file.
        RouteToNowhere = "route-to-nowhere", Unresolved;
        /// Several services have the same name, so some or all of them are named after their
        /// folders, and traces may not find them. Scan only the one that is deployed, or set
        /// `aliases`. This is only a notice where none of them has endpoints.
        DuplicateServiceName = "duplicate-service-name", Warning(Either);
        /// A service's context path holds a placeholder with no value, so its requests may fit no
        /// endpoint. Set `base_path` for the service in `spancov.toml`.
        UnresolvedBasePath = "unresolved-base-path", Warning(Low);
        /// A service's name holds a placeholder with no value, so its folder's name is used. If the
        /// traces use another name, put that in `aliases`.
        UnresolvedServiceName = "unresolved-service-name", Notice;
        /// Some routes exist only under a Spring profile that is not active, and are left out. If
        /// the tests run with that profile, give `--profile`.
        InactiveProfile = "inactive-profile", Notice;
        /// A class has listeners or RPC methods, but it has no bean annotation and nothing names
        /// it, so it never runs and is left out. If the application does create it, list its
        /// endpoints with `--inventory`.
        NotABean = "not-a-bean", Notice;
        /// A function resolves a GraphQL field that the schema lacks. Spring ignores it, so it is
        /// left out. If a part of the schema was not scanned, give that part with `--inventory`.
        NotInSchema = "not-in-schema", Notice;
        /// A module has controllers, and no scanned application depends on it, so it counts as a
        /// service of its own. Scan its application too, or exclude the module.
        NoApplication = "no-application", Notice;
        /// A library's controllers lie outside an application's component scan, so they do not
        /// count for that application. If it does serve them, take its endpoints from Actuator.
        OutsideComponentScan = "outside-component-scan", Notice;
        /// A component scan has a filter that only the running application can evaluate, so all its
        /// controllers count. Exclude the endpoints of any that the filter leaves out.
        UnknownScanFilter = "unknown-scan-filter", Notice;
        /// Services take their configuration from a server whose files were not scanned. If that
        /// sets a context path, set `base_path` in `spancov.toml`. A gateway's routes there stay
        /// unknown.
        RemoteConfiguration = "remote-configuration", Notice;
    }

    "API documents and inventory files" {
        /// What was given to `--inventory` is of no format that spancov reads. Give the document
        /// itself and not the web page that displays it.
        UnknownInventoryFormat = "unknown-inventory-format", Error;
        /// `SERVICE=` stands before a saved scan, which names its own services. Leave `SERVICE=`
        /// out.
        BadInventoryName = "bad-inventory-name", Error;
        /// An API document has broken syntax, an unknown version or a cycle of references, or is
        /// too large. One that you named stops the command. One that a build generates code from is
        /// left out, so the total may be short. Correct the line that the message names.
        BadApiDocument = "bad-api-document", Warning(High);
        /// An API document declares no endpoint, so the total may be short. Check that it is the
        /// whole document.
        EmptyApiDocument = "empty-api-document", Warning(High);
        /// A `$ref` in an API document leads nowhere, or to another host. Correct it, or bundle the
        /// document into one file. This is only a notice where it leaves no more than a parameter's
        /// type unknown.
        UnresolvedReference = "unresolved-reference", Unresolved;
        /// An operation has an HTTP method that spancov does not count, such as `LINK`. Exclude its
        /// file to accept the gap.
        UnknownMethod = "unknown-method", Unresolved;
        /// Actuator shows one generic mapping for many endpoints, as it does for Spring Data REST.
        /// Scan the service's sources instead.
        GenericMapping = "generic-mapping", Unresolved;
        /// An API document has endpoints that the service's sources lack. They count. Check that
        /// the document is current and belongs to this service. Where none of its endpoints is in
        /// the sources, this is a warning.
        EndpointsOnlyInDocument = "endpoints-only-in-document", Notice;
        /// Routes lie below a setting such as `BasePath`, whose value only the running service knows.
        /// It is taken as empty. If the tested service sets it, set `base_path`.
        BasePathAssumed = "base-path-assumed", Notice;
        /// An API document did not say which service it describes, so spancov chose one. If that is
        /// wrong, give `--inventory SERVICE=FILE`.
        ServiceNameAssumed = "service-name-assumed", Notice;
        /// The servers of an API document have different paths, and the first was taken. If the
        /// tests use another, set `base_path`.
        SeveralBasePaths = "several-base-paths", Notice;
        /// Actuator lists functional routes without the prefixes of their enclosing routers, so
        /// their paths may be short. Scan the sources too.
        NestedRoutes = "nested-routes", Notice;
    }

    "Test reports" {
        /// A test report is missing or cannot be read. Check the path, and that the tests have run.
        UnreadableTestReport = "unreadable-test-report", Error;
        /// A file that was named as a test report is of no format that spancov reads. Unpack it if
        /// it is an archive. A plain CSV file needs the columns `test`, `start` and `end`.
        UnknownTestFormat = "unknown-test-format", Error;
        /// A test report has broken XML, JSON or CSV, lacks a field, or is too large. Correct the
        /// line that the message names, or run the tests again.
        BrokenTestReport = "broken-test-report", Error;
        /// A time or duration in a test report cannot be read, or could mean two things. Write
        /// times as RFC 3339 or as a full epoch, and durations as seconds with a decimal point.
        BadTestTime = "bad-test-time", Error;
        /// A test ends before it starts. Its two times are swapped or in different zones: correct
        /// the line that the message names.
        TestEndsBeforeStart = "test-ends-before-start", Error;
        /// The test reports hold no test. Run the tests, or name another folder.
        NoTests = "no-tests", Error;
        /// The times in a test report name no zone, and were read as UTC. If they are local times,
        /// requests go to the wrong tests. Give `--tests-zone`.
        TestZoneAssumed = "test-zone-assumed", Warning(Either);
        /// The times in a test report are whole minutes, so a request may go to the wrong test.
        /// Write the seconds too; spreadsheets drop them when they save CSV.
        TestTimesWithoutSeconds = "test-times-without-seconds", Warning(Either);
        /// The last line of a test report is cut off, as when the runner is killed, so the test on
        /// that line is missing. Run the tests again. Removing the line ends the warning, and does
        /// not bring the test back.
        TornTestReport = "torn-test-report", Warning(Low);
        /// A folder of test reports holds an empty report, an archive or an error page, so some
        /// tests may be missing. Unpack it, fetch it again, or delete it.
        LostTestReport = "lost-test-report", Warning(Low);
        /// A folder also holds reports of an earlier run, which were left out. Delete them, or give
        /// `--since` if they belong to this run.
        EarlierTestReports = "earlier-test-reports", Warning(Low);
        /// The test reports were written far apart, so the figure may add up several runs. Leave
        /// out the old reports, or give `--since`.
        ReportsOfSeveralRuns = "reports-of-several-runs", Warning(High);
        /// Another `spancov run` was reading the same folders of test reports at the same time, so
        /// each may have counted the other's tests. Give each run a folder of its own, and name it
        /// with `--tests`.
        ReportsOfAnotherRun = "reports-of-another-run", Warning(Either);
        /// A report does not say when some tests started, so they get only requests that carry
        /// their id. Have the runner write start times, or send test ids with the requests. This is
        /// only a notice where no test has a time.
        TestsWithoutTimes = "tests-without-times", Warning(Low);
        /// A report gives only durations, so each test's start was worked out from those before it.
        /// For exact figures for each test, send test ids with the requests.
        TestWindowsInferred = "test-windows-inferred", Notice;
        /// A report gives only the time of a whole class or run, so its tests have an upper bound
        /// and no figure of their own. Send test ids with the requests.
        TestWindowsShared = "test-windows-shared", Notice;
        /// The tool that wrote a report is known to use UTC without saying so, and its times were
        /// read that way. `--tests-zone` overrides this.
        TestZoneOfWriter = "test-zone-of-writer", Notice;
        /// Reports in several formats describe the same test, which counts once. Nothing needs
        /// doing.
        TestsReportedTwice = "tests-reported-twice", Notice;
        /// A folder of test reports also holds files of no known format, which were skipped.
        /// Nothing needs doing unless one of them is a report.
        TestFilesPassedOver = "test-files-passed-over", Notice;
    }

    "Trace files and access logs" {
        /// A trace file is missing or cannot be read. Check the path and its permissions.
        UnreadableTraces = "unreadable-traces", Error;
        /// A file is empty, an archive, or of no trace format that spancov reads, or a folder holds
        /// no trace file. Export the traces as OTLP, Jaeger or Zipkin JSON.
        UnknownTraceFormat = "unknown-trace-format", Error;
        /// A record in a trace file is not valid, or the file's compression is damaged. Correct the
        /// line that the message names, or export the traces again.
        BrokenTraces = "broken-traces", Error;
        /// A trace file ends in the middle of a record, so spans are missing. Export or copy it
        /// again.
        CutOffTraces = "cut-off-traces", Error;
        /// One record of a trace file is larger or more deeply nested than spancov accepts. Export
        /// smaller records, or unpack the file first.
        TracesOverLimit = "traces-over-limit", Error;
        /// There are too many spans to keep in memory, and the temporary folder cannot take the
        /// rest. Free some space there, or name a folder on a larger disk in the environment
        /// variable `TMPDIR` (`TMP` on Windows).
        NoRoomForSpans = "no-room-for-spans", Error;
        /// The last line of a trace file is cut off, as when its writer is killed. The spans on
        /// that line are lost, so the figure may be too low. Stop the writer gracefully before you
        /// report.
        TornLastLine = "torn-last-line", Warning(Low);
        /// A folder of traces holds an archive, an empty file or an error page, so spans may be
        /// missing. Unpack it, fetch it again, or delete it.
        LostTraceFile = "lost-trace-file", Warning(Low);
        /// SkyWalking saw too many endpoint names in a service and stopped recording them, so those
        /// calls cover nothing. Raise its limit on endpoint names, or read its segments instead of
        /// its relations.
        EndpointNamesAbandoned = "endpoint-names-abandoned", Warning(Low);
        /// The spans show that only a sample of requests is traced, so the figure is a lower bound.
        /// Trace every request in the test environment.
        SampledTraces = "sampled-traces", Warning(Low);
        /// A CSV file of spans has no column for their kind, so server spans were told by their
        /// names and parents. Export that column for an exact result.
        SpanKindsInferred = "span-kinds-inferred", Notice;
        /// A file was read as a log, and some of its lines hold no span or request. Nothing needs
        /// doing unless those lines are requests in another layout.
        LogLinesPassedOver = "log-lines-passed-over", Notice;
        /// A folder of traces also holds files of no known format, which were skipped. Nothing
        /// needs doing unless one of them holds traces.
        TraceFilesPassedOver = "trace-files-passed-over", Notice;
        /// A saved search holds documents that are not spans, which were skipped. Nothing needs
        /// doing.
        DocumentsPassedOver = "documents-passed-over", Notice;
        /// Some times in the traces name no zone, and were read as UTC. If they are local times,
        /// give `--traces-zone`.
        TracesZoneAssumed = "traces-zone-assumed", Notice;
        /// Requests were read from access logs, which do not show which handler ran or which
        /// request caused another. Traces give more exact figures.
        ReadFromAccessLogs = "read-from-access-logs", Notice;
        /// Some endpoints were reached only by log lines without a test's id. Those lines do not
        /// count, though tests may have caused them. Pass the id on between services, or give
        /// `--count-untagged`.
        UntaggedLogLines = "untagged-log-lines", Warning(Low);
        /// A service has both an access log and spans, so each of its requests counts twice. Leave
        /// out its log.
        LoggedAndTraced = "logged-and-traced", Warning(High);
        /// A service is known only from the log of a gateway or a caller, so requests that reach it
        /// in other ways are not seen. Add its own log, or set `traced = false` for it to accept
        /// this.
        GatewayLogOnly = "gateway-log-only", Warning(Low);
        /// A log names no service and no gateway's routes are known, so paths alone decided which
        /// endpoint each line counts for. Give `SERVICE=` before the log, or scan the gateway's
        /// sources.
        UnknownGatewayRoutes = "unknown-gateway-routes", Warning(Either);
    }

    "Trace stores" {
        /// The store's URL cannot be read. Percent-encode any `/`, `?` or `#` in its password.
        BadStoreUrl = "bad-store-url", Error;
        /// The credentials, headers or client certificate for the store are incomplete, unreadable
        /// or of several kinds at once. Give exactly one kind.
        BadCredentials = "bad-credentials", Error;
        /// The file of certificate authorities is missing or not in PEM form. Convert it with
        /// `openssl x509`.
        BadStoreCa = "bad-store-ca", Error;
        /// The store could not be reached, or did not answer in time. Check the scheme, the host
        /// and the port.
        StoreUnreachable = "store-unreachable", Error;
        /// The store's certificate has expired, is for another name, or comes from an unknown
        /// authority. For a private authority, give `--store-ca`.
        StoreUntrusted = "store-untrusted", Error;
        /// The store refused the credentials, or wants a client certificate. Give credentials that
        /// may read the trace indices.
        StoreDenied = "store-denied", Error;
        /// The store answered with an error, also after retries. See the reason in the message, and
        /// the store's log.
        StoreRefused = "store-refused", Error;
        /// The store redirects to another host. spancov does not follow, so that credentials stay
        /// where you sent them. Give that host's address if you trust it.
        StoreRedirected = "store-redirected", Error;
        /// The server is no trace store that spancov knows, or the URL names an index. Give the
        /// store's base address.
        UnknownStore = "unknown-store", Error;
        /// The store has a version or an index layout that spancov does not read. Use its query
        /// API, or export the traces to files.
        UnsupportedStore = "unsupported-store", Error;
        /// The store has no index of traces, or none with the given prefix. Check where the tracing
        /// backend writes, and `--index-prefix`.
        NoKnownIndex = "no-known-index", Error;
        /// The store holds the traces of several systems. Choose one with `--index-prefix`.
        SeveralIndexPrefixes = "several-index-prefixes", Error;
        /// A store or a saved search gave only part of the traces, which would make the figure too
        /// low. Check the store's health and limits, or save every page of the search.
        PartialAnswer = "partial-answer", Error;
        /// The store had not caught up with the tests when the wait ended. Report again later, or
        /// raise `--settle-limit`.
        StoreNotSettled = "store-not-settled", Error;
        /// The store's data begins well after the first test, so early requests are missing. Report
        /// sooner, or keep traces for longer.
        TracesExpired = "traces-expired", Warning(Low);
        /// SkyWalking had no trace segments for the tests, so its counts for each minute were read.
        /// These miss some requests and cannot tell tests apart. Have SkyWalking keep every
        /// segment.
        CoarseTraces = "coarse-traces", Warning(Low);
        /// SkyWalking's agent makes no span for some endpoints, so they look uncovered whatever the
        /// tests do. Change the agent's settings as the message shows, or exclude them.
        UntraceableEndpoints = "untraceable-endpoints", Warning(Low);
        /// With `--reference-inventory`, the endpoints of a service that could not be read are those
        /// that the reference's traces show. An endpoint that nobody called is missing, so the total is
        /// a lower bound and the figure may be too high. List the endpoints with `--inventory`, or
        /// accept this with `--allow observed-total`.
        ObservedTotal = "observed-total", Warning(High);
        /// Tests sent GraphQL requests whose spans do not show which root fields ran. Those fields
        /// stay uncovered, so the figure may be too low. Have the tracer make a span for each
        /// resolver: for OpenTelemetry's Java agent, set
        /// `OTEL_INSTRUMENTATION_GRAPHQL_DATA_FETCHER_ENABLED=true`.
        UnknownGraphqlFields = "unknown-graphql-fields", Warning(Low);
        /// SkyWalking's GraphQL API showed no traces. If the services use other agents than
        /// SkyWalking's, give the address of its Zipkin API.
        NoSegments = "no-segments", Notice;
        /// Nothing said when the tests began, so the store was asked for the last 7 days. Give
        /// `--tests` or `--since`.
        StoreRangeAssumed = "store-range-assumed", Notice;
        /// The tests ran more than 72 hours ago, and Jaeger may no longer list every service from
        /// then. Read the storage behind Jaeger to be sure.
        JaegerServicesLookback = "jaeger-services-lookback", Notice;
    }

    "Running tests and collecting traces" {
        /// Another program has a port on which spans are to be received. Stop it, or choose another
        /// port. This is only a notice where the port is not needed.
        PortInUse = "port-in-use", Error;
        /// The address to listen on is not this machine's, or every port is turned off. Check
        /// `--listen` and the ports.
        CannotListen = "cannot-listen", Error;
        /// The file to record to already holds something else. Choose another name.
        NotARecording = "not-a-recording", Error;
        /// The address or a header for forwarding spans is malformed, or the address is spancov's
        /// own. Correct it.
        BadForward = "bad-forward", Error;
        /// The test command could not be started. Check its name and `PATH`.
        CannotRun = "cannot-run", Error;
        /// The test command failed or was interrupted, and spancov exits with 3. The report is
        /// still written, for the tests that ran.
        CommandFailed = "command-failed", Error;
        /// The command wrote no new test report and sent no test id, or every test was skipped.
        /// Check the command, or name its reports with `--tests`.
        NoTestsRan = "no-tests-ran", Error;
        /// Tests ran, and no service sent a span. Check that the services are instrumented and
        /// export to spancov's address. `spancov doctor` helps with that.
        NoSpansReceived = "no-spans-received", Error;
        /// The test command was interrupted or killed, so some tests may not have run. Run it
        /// again.
        Interrupted = "interrupted", Warning(Low);
        /// The run stopped before some of its phases, whose tests are missing from the figure.
        /// Repair the phase that failed.
        PhasesSkipped = "phases-skipped", Warning(Low);
        /// The wait for late spans ended while some may still have been on their way. Raise
        /// `--settle-limit`.
        NotSettled = "not-settled", Warning(Low);
        /// Some exports of spans were refused for the reason given, so their requests are missing.
        /// Remove the cause and run again.
        SpansRefused = "spans-refused", Warning(Low);
        /// Some spans did not reach the backend that they were forwarded to. The coverage is not
        /// affected, and `--strict` ignores this. Check the backend.
        NotForwarded = "not-forwarded", Warning(Low);
        /// The recording ended in half a line from an earlier crash, which was removed. Its spans
        /// had never been acknowledged. Nothing needs doing.
        TornLineRemoved = "torn-line-removed", Notice;
        /// One of your `OTEL_*` variables was overridden for this run, or may cost spans. Unset it
        /// if you do not need it.
        AgentSettings = "agent-settings", Notice;
        /// The small Java agent that times each test could not be made, so the less exact times in
        /// the build's reports are used. The message has the cause; usually no JDK is on `PATH`.
        NoJvmAgent = "no-jvm-agent", Notice;
        /// `spancov collect` could not read the sources, so it masks more of each path than it
        /// would need to. Repair `[sources]` in `spancov.toml`.
        RecordingWithoutSources = "recording-without-sources", Notice;
    }

    "Matching requests to endpoints and tests" {
        /// The traces hold no span. Check that they are from the test environment and the time of
        /// the tests.
        NoSpans = "no-spans", Error;
        /// The traces hold spans, but none shows a service handling a request. Check that the
        /// services themselves are instrumented, and not only their clients.
        NoRequests = "no-requests", Error;
        /// No request falls inside any test. The message shows both time ranges. Usually the zone
        /// of the test report is wrong (`--tests-zone`), or the traces are of another run.
        NoSpansInTests = "no-spans-in-tests", Error;
        /// The test reports hold no times and the requests carry no test ids, so nothing ties them
        /// together. Send test ids, or give `--since` and `--until`.
        UntimedTests = "untimed-tests", Error;
        /// Every request was taken for somebody else's traffic. The message counts the reasons.
        /// Check `--where` and the ids that the tests send.
        AllSetAside = "all-set-aside", Error;
        /// A service served requests in several environments, and nothing shows which one the tests
        /// used. Choose it with the `--where` line from the message.
        SeveralEnvironments = "several-environments", Error;
        /// Tests reached a route, an RPC method or a listener that the inventory lacks, so the
        /// total is short. Check that the sources are those of the deployed version, then list it
        /// in an inventory file or exclude it.
        UnlistedEndpoints = "unlisted-endpoints", Warning(High);
        /// Tests reached a service that is not in the inventory, so the total is short. Scan it,
        /// give its endpoints with `--inventory`, or exclude it.
        UnscannedService = "unscanned-service", Warning(High);
        /// An endpoint is covered only by redirects, and its service's login may have sent them
        /// before the handler ran. Check that the tests log in. `spancov run` records which handler
        /// ran, which settles it.
        DoubtfulRedirects = "doubtful-redirects", Warning(High);
        /// Requests of several test runs count, and nothing shows that all are yours. Use `spancov
        /// run`, which marks its own requests, or narrow the time with `--since`.
        SeveralRuns = "several-runs", Warning(High);
        /// Requests carry test ids that no test report has, so they may be of another run. Give all
        /// reports of this run with `--tests`. Where they also carry this run's id, reports are
        /// missing and the figure may be too low instead.
        UnreportedTests = "unreported-tests", Warning(High);
        /// A service with `deployed = false` sends spans, so its endpoints are wrongly left out of
        /// the total. Remove that setting.
        DeployedAfterAll = "deployed-after-all", Warning(High);
        /// The recording of the idle system holds no request, so background traffic cannot be
        /// recognised and may count. Record for longer, or leave the baseline out.
        EmptyBaseline = "empty-baseline", Warning(High);
        /// The traces name a service that the inventory lacks, and its requests fit one that it has
        /// under another name. They do not count until you add the name to that service's
        /// `aliases`.
        UnknownService = "unknown-service", Warning(Either);
        /// Several services are traced under one name, so some requests cannot be assigned. Give
        /// each its own `OTEL_SERVICE_NAME`.
        SharedServiceName = "shared-service-name", Warning(Low);
        /// A service's requests fit its endpoints only without a leading prefix, so they do not
        /// count. If that prefix is its context path, set `base_path` as the message shows.
        BasePath = "base-path", Warning(Low);
        /// Other services call a service that sends no spans, so its endpoints look uncovered.
        /// Instrument it, or set `traced = false` to count its callers' spans instead.
        SilentService = "silent-service", Warning(Low);
        /// Some calls were answered and have no server span, or some spans have no parent, so spans
        /// were lost on the way. Check the exporters' queues, and let services flush before they
        /// stop.
        MissingSpans = "missing-spans", Warning(Low);
        /// A service's configuration traces only a sample of its requests. Trace all of them in the
        /// test environment, or set `sampled = false` for the service if that is already so.
        SamplingConfigured = "sampling-configured", Warning(Low);
        /// Requests fit the tests only when all are moved by the same time, so the machines' clocks
        /// differ. Give the `--clock-offset` from the message, or send test ids.
        ClocksDiffer = "clocks-differ", Warning(Low);
        /// The traces hold several runs of the same tests, and only the latest counts. Give
        /// `--tests` or `--since` to choose another.
        RunsLeftOut = "runs-left-out", Warning(Low);
        /// No request fits any endpoint, so the coverage is zero. This is nearly always a wrong
        /// service name or base path: compare the unmatched requests with `spancov scan`.
        NoHits = "no-hits", Warning(Low);
    }

    "Gates" {
        /// `--strict` was given and there is a warning. The outputs are still written. Remove the
        /// warning's cause, or accept it with `--allow SLUG`.
        Strict = "strict", Error;
        /// A metric is below its threshold. Cover as many more as the message says, or lower
        /// `--fail-under`.
        FailUnder = "fail-under", Gate;
        /// A service is below its threshold. `spancov explain SERVICE` lists what is not covered.
        FailUnderService = "fail-under-service", Gate;
        /// The suite's coverage is lower than the base's. The message lists the endpoints that
        /// caused it. Cover them, or others in their place.
        NoDrop = "no-drop", Gate;
        /// An endpoint that the base lacks has no test. Test it, or exclude it.
        NoNewGaps = "no-new-gaps", Gate;
        /// An endpoint is uncovered and not in the list of known gaps. Test it, or add it to the
        /// list by hand.
        KnownGaps = "known-gaps", Gate;
        /// A test passed while one of its dependencies was made to fail. Add an assertion on the
        /// data that the dependency provides.
        UnnoticedFaults = "unnoticed-faults", Gate;
        /// The figure meets every gate, but a warning says that it may be too high, so the gates
        /// cannot pass. Remove the warning's cause, or accept it with `--allow SLUG`.
        GateWithheld = "gate-withheld", Error;
        /// A gate names an unknown metric or service, or lacks the base or the data that it needs.
        /// Correct it as the message says.
        BadGate = "bad-gate", Error;
        /// A line in the file of `--known-gaps` is not an endpoint. Write it as `orders GET
        /// /orders/{id}`, or begin it with `#`.
        BadKnownGaps = "bad-known-gaps", Error;
        /// A threshold is below 1, as if it were a fraction. Thresholds are percentages: write
        /// `80`, not `0.8`.
        TinyGoal = "tiny-goal", Notice;
        /// A warning is allowed that does not occur. Remove it from the list.
        UnusedAllow = "unused-allow", Notice;
        /// An output would renew the base, and was not written because a gate did not pass. Nothing
        /// needs doing.
        BaseKept = "base-kept", Notice;
        /// The list of known gaps holds endpoints that are now covered or gone. Remove them, so
        /// that they cannot become gaps again unnoticed.
        StaleKnownGaps = "stale-known-gaps", Notice;
    }

    "Saved runs" {
        /// Two coverages were counted with different options, such as `--count`, so they cannot be
        /// compared. `merge` and `--no-drop` stop. Measure both with the same options.
        DifferentModes = "different-modes", Warning(Either);
        /// One side of a comparison counts kinds or languages that the other does not, because it was
        /// narrowed or was saved by an earlier spancov. Those endpoints are left out of both figures, so
        /// they cause no drop. Measure the base again to compare them too.
        NotCompared = "not-compared", Notice;
        /// The coverages to merge count different endpoints. Measure all against the same sources
        /// and exclusions, or give `--union`.
        DifferentInventories = "different-inventories", Error;
        /// Two coverages share some of their runs and not all, so adding them would count requests
        /// twice. Merge the original files instead.
        OverlappingRuns = "overlapping-runs", Error;
        /// `--union` joined several measurements of one run. The counts of spans, the edges and the
        /// unmatched requests are those of the largest one.
        OneRunSeveralInventories = "one-run-several-inventories", Notice;
        /// Two merged runs counted the same requests, as when shards read one store for the same
        /// time. Send test ids, or run each shard under `spancov run`.
        SharedRequests = "shared-requests", Warning(High);
        /// One merged run is much older than the others, and may be left over from an earlier
        /// build. Delete its file.
        StaleRun = "stale-run", Warning(High);
        /// The merged runs measured different commits. Merge only runs of one commit. This is only
        /// a notice for an upgrade test, or where a run names no commit.
        SeveralRevisions = "several-revisions", Warning(High);
        /// An earlier coverage in a comparison has warnings of its own, so the difference is in
        /// doubt too. `spancov render FILE` shows them.
        DoubtfulInput = "doubtful-input", Warning(Either);
        /// `spancov explain` finds no such service, endpoint, test or message, or several. Choose
        /// one of the names that the message offers.
        NoSuchTopic = "no-such-topic", Error;
        /// The coverage has no figures for single tests, which `minimize` needs. Measure with
        /// `--tests`, or send test ids.
        NoTestCoverage = "no-test-coverage", Error;
        /// The coverage does not say how long the tests took. Measure with reports that do, or
        /// minimize by the number of tests.
        NoDurations = "no-durations", Error;
        /// `minimize` chose a test that failed, since no other covers the same endpoints. The
        /// coverage is unchanged, but the chosen set may fail or reach less. Repair that test, and
        /// measure again.
        FailedTestsChosen = "failed-tests-chosen", Warning(Either);
        /// The smallest set keeps tests whose own coverage is not known, so it may be larger than
        /// needed. Send test ids with the requests.
        UncertainTests = "uncertain-tests", Warning(High);
        /// Some endpoints were reached only by a class's set-up, so no choice of tests is sure to
        /// keep them covered. Test them directly.
        SetUpOnly = "set-up-only", Warning(Low);
        /// The service sent no span at all. If tests do call it, instrument it, add its traced name
        /// to `aliases`, or set `traced = false`.
        NoTracesSeen = "no-traces-seen", Notice;
        /// Every request to the endpoint ended in an error, which `--count success` does not count.
        /// Test a request that succeeds.
        ErrorOnly = "error-only", Notice;
        /// Tests reach the endpoint's path with another method, and each method is an endpoint of
        /// its own. Test this method too.
        OtherMethod = "other-method", Notice;
        /// A request that fits the endpoint went to a service that is traced under another name. If
        /// that is the same service, add the name to its `aliases`.
        OtherService = "other-service", Notice;
    }

    "Selecting tests" {
        /// `impact` needs Git, and the sources must be in a clone. Install Git, or run it in a
        /// checkout.
        NoRepository = "no-repository", Error;
        /// Git refused a command, for the reason given. Check the repository and the patterns.
        GitFailed = "git-failed", Error;
        /// `--base` names no commit. A clone in CI is often shallow, so fetch the base first.
        UnknownBase = "unknown-base", Error;
        /// No test has the label that `--suite` gives. Use a label that the coverage was measured
        /// with.
        UnknownSuite = "unknown-suite", Error;
        /// The coverage was measured on another commit than the base. What differs between those
        /// two selects tests as well. Measure again to select fewer.
        CoverageOfAnotherCommit = "coverage-of-another-commit", Notice;
        /// The commit on which the coverage was measured is not in this clone, so the coverage may
        /// be out of date. Fetch that commit, or measure again.
        UnknownRevision = "unknown-revision", Warning(Either);
        /// A chosen test cannot be named to its runner, so the whole suite runs instead. Measure
        /// with reports that hold each test's class or file.
        UnfitTestIds = "unfit-test-ids", Warning(High);
        /// The test command passed, but its reports lack a test that was chosen, so the filter
        /// missed it. Check the runner's filter, or run the whole suite.
        ChosenTestsDidNotRun = "chosen-tests-did-not-run", Error;
    }

    "Line coverage" {
        /// A JaCoCo agent did not answer after the tests, so its service's line coverage is partial
        /// or unknown. Keep the service running until spancov ends.
        AgentDown = "agent-down", Warning(Low);
        /// A service restarted during the run and lost its JaCoCo counters, so its line coverage is
        /// partial. Find out why it restarted.
        AgentRestarted = "agent-restarted", Warning(Low);
        /// The class files are not those that the service ran, so its line coverage is partial or
        /// unknown. Give the classes of the deployed build.
        ClassesDiffer = "classes-differ", Warning(Either);
        /// JaCoCo's tool refused a service's class files, so its line coverage is unknown. See the
        /// reason given; newer class files need a newer JaCoCo.
        JacocoFailed = "jacoco-failed", Warning(Low);
        /// A JaCoCo XML report is older than the test command, so it describes another run. Have
        /// the command write it.
        StaleJacocoReport = "stale-jacoco-report", Warning(Either);
        /// A JaCoCo agent did not answer before the tests, so the lines that the tests added are
        /// not known. Start the service before spancov.
        NoLineBaseline = "no-line-baseline", Notice;
        /// Some tests have no line coverage of their own, because they overlapped, ended too close
        /// together or ran without spancov's listener. Run them one at a time under `spancov run`,
        /// with Maven or Gradle.
        NoLinesPerTest = "no-lines-per-test", Notice;
        /// Line coverage could not be merged in full, because a run lacks a service or measured
        /// other code. Measure lines in every run, against one build.
        LinesNotMerged = "lines-not-merged", Notice;
        /// A service has a JaCoCo agent and no class files. Build it, or give `--jacoco-classes`.
        NoClasses = "no-classes", Error;
        /// JaCoCo's command-line jar, or Java, is missing. Install it, or give `--jacoco-cli`.
        NoJacocoCli = "no-jacoco-cli", Error;
        /// A file is not JaCoCo's XML report, has no line data, or is of another build than the
        /// others. Generate it again.
        BadJacocoReport = "bad-jacoco-report", Error;
    }

    "Operations and faults" {
        /// A log of operations is missing or cannot be read. Check the path and its permissions.
        UnreadableLog = "unreadable-log", Error;
        /// A line of the Kubernetes audit log is not an audit event. Give the log as the API server
        /// writes it, in JSON.
        BadAuditLog = "bad-audit-log", Error;
        /// The pattern for a log of operations is not a valid regular expression, or lacks a named
        /// group that it needs. Correct it as the message says.
        BadLogPattern = "bad-log-pattern", Error;
        /// A time in a log of operations cannot be read as one certain instant. Have the pattern
        /// capture the date too, or give `--operations-zone`.
        BadLogTime = "bad-log-time", Error;
        /// A log holds no operation of any service, so operations look untested. Check the file and
        /// the pattern.
        EmptyLog = "empty-log", Warning(Low);
        /// Some logged operations fall inside no test, and do not count. Where all do, this is a
        /// warning: check the log's zone.
        LogOutsideTests = "log-outside-tests", Notice;
        /// A service has more than 1,000 distinct operations, and only the busiest are kept.
        /// Usually their names hold ids: make the pattern leave those out.
        TooManyOperations = "too-many-operations", Warning(Low);
        /// Some users in the audit log are parts of Kubernetes itself, and do not count. Nothing
        /// needs doing.
        ClusterComponents = "cluster-components", Notice;
        /// The last event of the audit log was still being written, and is left out. Nothing needs
        /// doing.
        CutOffLog = "cut-off-log", Notice;
        /// Calls that a gateway only forwards are left out of the faults. `--with-gateways`
        /// includes them.
        GatewayCalls = "gateway-calls", Notice;
        /// Another service calls the same endpoint, so a fault may strike it too. Give the caller a
        /// proxy of its own.
        SharedProxy = "shared-proxy", Notice;
        /// A run with a fault has no traces, so the statuses that it provoked are not known. Have
        /// the services export their spans to spancov.
        StatusesUnknown = "statuses-unknown", Notice;
        /// The command has no safe way to run one test, so the calls of that test were not made to
        /// fail. Put `{test}` in the command.
        CannotNameTest = "cannot-name-test", Warning(Low);
        /// A dependency failed by itself during a trial, so the trial says nothing about the test.
        /// Start the dependency and run again.
        UpstreamDown = "upstream-down", Warning(Either);
        /// No dependency is listed for which faults could be injected. Give `--upstream`.
        NoUpstreams = "no-upstreams", Error;
        /// The port of a fault proxy is taken. Stop the program that has it, or choose another
        /// port.
        CannotProxy = "cannot-proxy", Error;
        /// No request passed through a proxy while it was failing, so the trials show nothing.
        /// Point the calling service at the proxy's port.
        NoFaultFired = "no-fault-fired", Error;
    }
}
