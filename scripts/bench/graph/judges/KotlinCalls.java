import com.intellij.openapi.util.Disposer;
import com.intellij.openapi.util.text.StringUtil;
import com.intellij.psi.PsiElement;
import com.intellij.psi.util.PsiTreeUtil;
import java.io.*;
import java.nio.file.Path;
import java.util.*;
import java.util.stream.*;
import org.jetbrains.kotlin.cli.common.config.ContentRootsKt;
import org.jetbrains.kotlin.cli.common.messages.MessageCollector;
import org.jetbrains.kotlin.cli.jvm.compiler.*;
import org.jetbrains.kotlin.cli.jvm.config.JvmContentRootsKt;
import org.jetbrains.kotlin.config.*;
import org.jetbrains.kotlin.descriptors.*;
import org.jetbrains.kotlin.psi.*;
import org.jetbrains.kotlin.resolve.*;
import org.jetbrains.kotlin.resolve.calls.model.*;
import org.jetbrains.kotlin.resolve.calls.util.*;
import org.jetbrains.kotlin.types.TypeUtils;

/**
 * Asks the Kotlin compiler's K1 front end what each call by name runs, and prints a `Report`. Its arguments are the
 * project's folder and the compiler's `lib` folder, and it reads the paths of the sources. Nothing is built.
 */
public class KotlinCalls {
  static Path root;

  static String pathOf(PsiElement element) {
    return root.relativize(Path.of(element.getContainingFile().getVirtualFile().getPath())).toString().replace('\\', '/');
  }

  static String placeOf(PsiElement name) {
    int line = StringUtil.offsetToLineNumber(name.getContainingFile().getText(), name.getTextOffset()) + 1;
    return "\"name\":\"%s\",\"path\":\"%s\",\"line\":%d".formatted(name.getText().replaceAll("[`\"\\\\]", ""), pathOf(name), line);
  }

  /** The receiver can have an override only if one class extends both its type and the override's. */
  static boolean mayHave(ResolvedCall<?> call, FunctionDescriptor override, Collection<ClassDescriptor> classes) {
    if (CallResolverUtilKt.getSuperCallExpression(call.getCall()) != null) return false;
    var receiver = call.getDispatchReceiver();
    var type = receiver == null ? null : TypeUtils.getClassDescriptor(receiver.getType());
    if (type == null || !(override.getContainingDeclaration() instanceof ClassDescriptor owner)) return true;
    return classes.stream().anyMatch(one -> DescriptorUtils.isSubclass(one, type) && DescriptorUtils.isSubclass(one, owner));
  }

  public static void main(String[] args) throws Exception {
    root = Path.of(args[0]).toRealPath();
    var configuration = new CompilerConfiguration();
    configuration.put(CommonConfigurationKeys.MESSAGE_COLLECTOR_KEY, MessageCollector.Companion.getNONE());
    configuration.put(CommonConfigurationKeys.MODULE_NAME, "project");
    configuration.put(JVMConfigurationKeys.JDK_HOME, new File(System.getProperty("java.home")));
    for (var jar : List.of("kotlin-stdlib", "kotlin-test", "kotlin-reflect", "kotlinx-coroutines-core-jvm"))
      JvmContentRootsKt.addJvmClasspathRoot(configuration, new File(args[1], jar + ".jar"));
    for (var path : new BufferedReader(new InputStreamReader(System.in)).lines().toList())
      ContentRootsKt.addKotlinSourceRoot(configuration, root.resolve(path).toString(), false, null);
    var environment =
        KotlinCoreEnvironment.createForProduction(Disposer.newDisposable(), configuration, EnvironmentConfigFiles.JVM_CONFIG_FILES);
    var files = environment.getSourceFiles();
    var context =
        TopDownAnalyzerFacadeForJVM.analyzeFilesWithJavaIntegration(
                environment.getProject(), files, new NoScopeRecordCliBindingTrace(environment.getProject()), configuration,
                environment::createPackagePartProvider)
            .getBindingContext();

    var classes = context.getSliceContents(BindingContext.CLASS).values();
    var places = new LinkedHashMap<FunctionDescriptor, String>();
    var overrides = new HashMap<FunctionDescriptor, List<FunctionDescriptor>>();
    for (var file : files)
      for (var function : PsiTreeUtil.findChildrenOfType(file, KtNamedFunction.class)) {
        var descriptor = context.get(BindingContext.FUNCTION, function);
        if (descriptor == null || function.getNameIdentifier() == null || !function.hasBody()) continue;
        places.put(descriptor, "{" + placeOf(function.getNameIdentifier()) + "}");
        for (FunctionDescriptor base : DescriptorUtils.<FunctionDescriptor>getAllOverriddenDescriptors(descriptor))
          overrides.computeIfAbsent(base.getOriginal(), key -> new ArrayList<>()).add(descriptor);
      }

    var calls = new ArrayList<String>();
    for (var file : files)
      for (var name : PsiTreeUtil.findChildrenOfType(file, KtSimpleNameExpression.class)) {
        boolean isInfix = name instanceof KtOperationReferenceExpression operation && operation.getOperationSignTokenType() == null;
        if (!isInfix && !(name.getParent() instanceof KtCallExpression)) continue;
        var call = CallUtilKt.getResolvedCall(name, context);
        // An ambiguous call, or one with an argument of a missing library's type, may have the wrong overload.
        if (call == null || !call.getStatus().isSuccess() || org.jetbrains.kotlin.types.error.ErrorUtils.isError(call.getResultingDescriptor())) {
          calls.add("{" + placeOf(name) + ",\"targets\":null}");
          continue;
        }
        var targets = new LinkedHashSet<FunctionDescriptor>();
        var callee = call.getResultingDescriptor().getOriginal();
        if (callee instanceof ImportedFromObjectCallableDescriptor<?> imported) callee = imported.getCallableFromObject().getOriginal();
        if (!(call instanceof VariableAsFunctionResolvedCall) && callee instanceof FunctionDescriptor function) {
          var declared = DescriptorUtils.unwrapFakeOverride(function).getOriginal();
          targets.add(declared);
          for (var override : overrides.getOrDefault(declared, List.of())) if (mayHave(call, override, classes)) targets.add(override);
        }
        var found = targets.stream().map(places::get).filter(Objects::nonNull).collect(Collectors.joining(","));
        calls.add("{" + placeOf(name) + ",\"targets\":[" + found + "]}");
      }
    System.out.printf(
        "{\"files\":[%s],\"functions\":[%s],\"calls\":[%s]}",
        files.stream().map(file -> '"' + pathOf(file) + '"').collect(Collectors.joining(",")),
        String.join(",", places.values()),
        String.join(",", calls));
    System.exit(0);
  }
}
