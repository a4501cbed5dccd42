mvn -q -B org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies -DoutputDirectory=lib >&2
classes=src/main/webapp/WEB-INF/classes
javac -cp 'lib/*' -d "$classes" src/main/java/desk/*.java
java -cp "lib/*:$classes" desk.Routes
