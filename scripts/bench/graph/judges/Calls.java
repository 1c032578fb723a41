import com.sun.source.tree.*;
import com.sun.source.util.*;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.*;
import java.util.regex.Pattern;
import javax.lang.model.element.*;
import javax.lang.model.type.*;
import javax.lang.model.util.*;
import javax.tools.ToolProvider;

/**
 * Prints what javac says about each call in a project, as the Report of report.ts. The arguments are the project's
 * folder and a class path, and the standard input lists its Java files.
 */
public class Calls {
  static Path root;
  static Trees trees;
  static Types types;
  static Elements elements;
  static final Map<ExecutableElement, String> functions = new LinkedHashMap<>();
  static final List<TypeElement> classes = new ArrayList<>();
  static final List<String> calls = new ArrayList<>();
  static final Map<List<Element>, Set<ExecutableElement>> knownOverrides = new HashMap<>();

  public static void main(String[] args) throws Exception {
    root = Path.of(args[0]);
    var compiler = ToolProvider.getSystemJavaCompiler();
    var manager = compiler.getStandardFileManager(null, null, StandardCharsets.UTF_8);
    var paths = new String(System.in.readAllBytes(), StandardCharsets.UTF_8).lines()
        .filter(path -> !path.endsWith("module-info.java")).map(root::resolve).toList();
    var options = List.of("-proc:none", "--should-stop=ifError=FLOW", "-cp", args[1]);
    var task = (JavacTask) compiler.getTask(null, manager, error -> {}, options, null, manager.getJavaFileObjectsFromPaths(paths));
    var units = task.parse();
    task.analyze();
    trees = Trees.instance(task);
    types = task.getTypes();
    elements = task.getElements();
    var files = new ArrayList<String>();
    for (var unit : units) new DeclarationScanner(unit).scan(unit, null);
    for (var unit : units) {
      files.add('"' + pathOf(unit) + '"');
      new CallScanner(unit).scan(unit, null);
    }
    var declared = functions.values().stream().map(place -> "{" + place + "}").toList();
    System.out.write(("{\"files\":" + files + ",\"functions\":" + declared + ",\"calls\":" + calls + "}").getBytes(StandardCharsets.UTF_8));
    System.out.flush();
  }

  static String pathOf(CompilationUnitTree unit) {
    return root.relativize(Path.of(unit.getSourceFile().toUri())).toString().replace('\\', '/');
  }

  static boolean isSubtype(Element type, Element base) {
    return types.isSubtype(types.erasure(type.asType()), types.erasure(base.asType()));
  }

  /** Returns the overrides of a method that a subtype of the receiver's type declares or inherits. */
  static Set<ExecutableElement> overridesOf(ExecutableElement method, Element receiver) {
    return knownOverrides.computeIfAbsent(List.of(method, receiver), key -> {
      var found = new HashSet<ExecutableElement>();
      for (var other : functions.keySet()) {
        if (!other.getSimpleName().equals(method.getSimpleName())) continue;
        for (var type : classes)
          if (isSubtype(type, receiver) && isSubtype(type, other.getEnclosingElement()) && elements.overrides(other, method, type))
            found.add(other);
      }
      return found;
    });
  }

  static class FileScanner extends TreePathScanner<Void, Void> {
    final CompilationUnitTree unit;
    final SourcePositions positions = trees.getSourcePositions();

    FileScanner(CompilationUnitTree unit) {
      this.unit = unit;
    }

    /** The compiler's own additions, such as a default constructor, have no end. */
    boolean isWritten(Tree tree) {
      return positions.getEndPosition(unit, tree) >= 0;
    }

    String place(long position, Name name) {
      return "\"path\":\"%s\",\"line\":%d,\"name\":\"%s\"".formatted(pathOf(unit), unit.getLineMap().getLineNumber(position), name);
    }

    TypeMirror typeOf(Tree tree) {
      return trees.getTypeMirror(new TreePath(getCurrentPath(), tree));
    }
  }

  static class DeclarationScanner extends FileScanner {
    final CharSequence source;

    DeclarationScanner(CompilationUnitTree unit) throws java.io.IOException {
      super(unit);
      source = unit.getSourceFile().getCharContent(true);
    }

    @Override
    public Void visitClass(ClassTree tree, Void unused) {
      if (trees.getElement(getCurrentPath()) instanceof TypeElement type) classes.add(type);
      return super.visitClass(tree, unused);
    }

    @Override
    public Void visitMethod(MethodTree tree, Void unused) {
      if (tree.getBody() != null && isWritten(tree) && trees.getElement(getCurrentPath()) instanceof ExecutableElement method) {
        var name = (tree.getReturnType() == null ? method.getEnclosingElement() : method).getSimpleName();
        var start = Math.max(positions.getStartPosition(unit, tree), positions.getEndPosition(unit, tree.getModifiers()));
        var match = Pattern.compile(Pattern.quote(name.toString()) + "\\s*[({]").matcher(source);
        if (match.find((int) start)) functions.put(method, place(match.start(), name));
      }
      return super.visitMethod(tree, unused);
    }
  }

  static class CallScanner extends FileScanner {
    CallScanner(CompilationUnitTree unit) {
      super(unit);
    }

    @Override
    public Void visitMethodInvocation(MethodInvocationTree tree, Void unused) {
      var callee = tree.getMethodSelect();
      var receiver = callee instanceof MemberSelectTree select ? select.getExpression() : null;
      record(callee, trees.getElement(new TreePath(getCurrentPath(), callee)), receiver, tree.getArguments());
      return super.visitMethodInvocation(tree, unused);
    }

    @Override
    public Void visitNewClass(NewClassTree tree, Void unused) {
      var type = tree.getIdentifier() instanceof ParameterizedTypeTree generic ? generic.getType() : tree.getIdentifier();
      record(type, constructorAt(tree), null, tree.getArguments());
      return super.visitNewClass(tree, unused);
    }

    /** An anonymous class gets a constructor from the compiler, which only calls that of its base. */
    Element constructorAt(NewClassTree tree) {
      var constructor = trees.getElement(getCurrentPath());
      if (tree.getClassBody() == null || !(constructor instanceof ExecutableElement made)) return constructor;
      var added = trees.getTree(made);
      if (added == null) return null;
      var call = (MethodInvocationTree) ((ExpressionStatementTree) added.getBody().getStatements().get(0)).getExpression();
      return trees.getElement(new TreePath(getCurrentPath(), call.getMethodSelect()));
    }

    /** Returns the type whose subtypes the receiver may have. With no receiver, that is an enclosing class. */
    Element receiverType(Tree receiver, Element owner) {
      if (receiver != null) {
        var type = types.asElement(types.erasure(typeOf(receiver)));
        return type != null && isSubtype(type, owner) ? type : owner;
      }
      for (var path = getCurrentPath(); path != null; path = path.getParentPath())
        if (path.getLeaf() instanceof ClassTree && trees.getElement(path) instanceof TypeElement type && isSubtype(type, owner))
          return type;
      return owner;
    }

    void record(Tree callee, Element called, Tree receiver, List<? extends Tree> arguments) {
      var name = callee instanceof MemberSelectTree select ? select.getIdentifier() : callee instanceof IdentifierTree plain ? plain.getName() : null;
      if (name == null || !isWritten(callee)) return;
      List<String> targets = null;
      // An argument of a missing type fits every overload, so the compiler's choice would mean nothing.
      var isTyped = arguments.stream().map(this::typeOf).allMatch(type -> type != null && type.getKind() != TypeKind.ERROR);
      if (isTyped && called instanceof ExecutableElement method) {
        var all = new HashSet<>(Set.of(method));
        var isSuper = receiver != null && receiver.toString().matches("(.*\\.)?super");
        if (!isSuper && method.getKind() == ElementKind.METHOD && trees.getTree(method) != null)
          all.addAll(overridesOf(method, receiverType(receiver, method.getEnclosingElement())));
        targets = all.stream().filter(functions::containsKey).map(target -> "{" + functions.get(target) + "}").toList();
      }
      calls.add("{" + place(positions.getEndPosition(unit, callee) - 1, name) + ",\"targets\":" + targets + "}");
    }
  }
}
