//! Prefixes that helpers, maps and properties classes set.

use expect_test::expect;

use super::check;

const CONTROLLERS: &str = r#"
//- shop/src/main/java/shop/web/staff/Users.java
package shop.web.staff;
@RestController class Users { @GetMapping("/users") void get() {} }
@Controller class Page { @GetMapping("/page") void get() {} }
//- shop/src/main/java/shop/web/guest/cart/Cart.java
package shop.web.guest.cart;
@RestController class Cart { @GetMapping("/cart") void get() {} }
//- shop/src/main/resources/application.yml
shop.areas.guest-area.path: /public
//- shop/src/main/java/Areas.java
@ConfigurationProperties("shop.areas") class Areas {
    Area staffArea = new Area("/staff", "**.web.staff.**");
    Area guestArea = new Area("/guest", "*.web.guest.**");
    @AllArgsConstructor static class Area { String path; String packages; }
}
"#;

#[test]
fn every_way_to_set_the_same_prefixes_gives_the_same_paths() {
    let ways = [
        r#"//- shop/src/main/java/Web.java
class Web {
    Areas areas;
    public void configurePathMatch(PathMatchConfigurer paths) {
        mount(paths, areas.getStaffArea());
        mount(paths, areas.getGuestArea());
    }
    void mount(PathMatchConfigurer paths, Areas.Area area) {
        String path = area.getPath();
        paths.addPathPrefix(path, type -> type.isAnnotationPresent(RestController.class)
            && new AntPathMatcher(".").match(area.getPackages(), type.getPackage().getName()));
    }
}"#,
        r#"//- shop/src/main/java/Web.java
class Web {
    @Bean WebMvcRegistrations registrations(Areas areas) {
        return new WebMvcRegistrations() {
            public RequestMappingHandlerMapping getRequestMappingHandlerMapping() {
                enter(all, areas.getStaffArea());
                enter(all, areas.getGuestArea());
                mapping.setPathPrefixes(all);
                return mapping;
            }
            void enter(Map<String, Predicate<Class<?>>> to, Areas.Area area) {
                to.put(area.getPath(), type -> !type.getSimpleName().equals("Page")
                    && ant.match(area.getPackages(), type.getPackageName()));
            }
        };
    }
}"#,
        r#"//- shop/src/main/kotlin/Web.kt
class Web(private val areas: Areas) {
    fun configure(mapping: RequestMappingHandlerMapping) {
        mapping.setPathPrefixes(mapOf(
            areas.staffArea.path to HandlerTypePredicate.forAssignableType(shop.web.staff.Users::class.java)))
    }
    fun configure(paths: PathMatchConfigurer) {
        paths.addPathPrefix(areas.guestArea.path) { it.simpleName.endsWith("Bag") || it.simpleName.endsWith("Cart") }
    }
}"#,
    ];
    for way in ways {
        check(
            &format!("{CONTROLLERS}{way}"),
            &expect![[r"
                shop GET /page Users.java:3
                shop GET /public/cart Cart.java:2
                shop GET /staff/users Users.java:2
            "]],
        );
    }
}

#[test]
fn a_map_that_is_built_elsewhere_is_unresolved() {
    check(
        r#"
//- shop/Web.java
class Web { void configure(RequestMappingHandlerMapping to) { to.setPathPrefixes(Other.all()); } }
@RestController class Cart { @GetMapping("/cart") void get() {} }
"#,
        &expect![[r"
            shop GET /cart Web.java:2
            unresolved unresolved-prefix Web.java:1
        "]],
    );
}

#[test]
fn prefixes_may_come_from_a_loop_a_method_and_a_nested_setting() {
    check(
        r#"
//- shop/src/main/resources/application.yml
web: { root: api, staff.path: /inner, guest.path: /outer }
//- shop/src/main/java/Settings.java
@ConfigurationProperties("web") class Settings { String root = "none"; Area staff; Area guest;
    String under(String version) { return "/" + root + "/" + version; }
    static class Area { String path; } }
//- shop/src/main/java/Web.java
class Web { Settings settings; void configurePathMatch(PathMatchConfigurer paths) {
    for (String version : java.util.List.of("V1", "V2")) {
        paths.addPathPrefix(settings.under(version.toLowerCase()), type -> type.getName().endsWith(version));
    }
    if (Flags.on()) paths.addPathPrefix(settings.getStaff().getPath(), this::isStaff);
    paths.addPathPrefix(settings.getGuest().getPath(), type -> true); }
    boolean isStaff(Class<?> type) { return type.getSimpleName().contains("Staff"); } }
//- shop/src/main/java/All.java
@RestController class CartV1 { @GetMapping("/cart") void get() {} }
@RestController class CartV2 { @GetMapping("/cart") void get() {} }
@RestController class Staff { @GetMapping("/staff") void get() {} }
@RestController class Rest { @GetMapping("/rest") void get() {} }
"#,
        &expect![[r"
            shop GET /api/v1/cart All.java:1
            shop GET /api/v2/cart All.java:2
            shop GET /inner/staff All.java:3
            shop GET /outer/rest All.java:4
        "]],
    );
}

#[test]
fn a_kotlin_setting_keeps_its_default_and_a_flag_never_passes_for_true() {
    check(
        r#"
//- shop/Web.kt
@ConfigurationProperties("web") data class Settings(val root: String = "/api")
class Web(val settings: Settings, @Value("\${old:false}") val isOld: Boolean) {
    fun configure(paths: PathMatchConfigurer) {
        paths.addPathPrefix("/old") { isOld && it.simpleName.endsWith("Cart") }
        paths.addPathPrefix(settings.root, HandlerTypePredicate.forAnyHandlerType())
    }
}
@RestController class Cart { @GetMapping("/cart") fun get() {} }
"#,
        &expect![[r"
            shop GET /api/cart Web.kt:8
            unresolved unresolved-prefix Web.kt:4
        "]],
    );
}
