import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import soot.Body;
import soot.Local;
import soot.Modifier;
import soot.PackManager;
import soot.Scene;
import soot.SootClass;
import soot.SootMethod;
import soot.Value;
import soot.VoidType;
import soot.jimple.Jimple;
import soot.jimple.toolkits.callgraph.Edge;
import soot.options.Options;

/**
 * Builds an app's call graph with Spark's variable-type analysis, and prints how many pairs of caller and callee
 * it has whose caller is the app's.
 *
 * <p>usage: SootGraph APK CLASSPATH
 *
 * <p>The class path is the platform, of which only declarations are read. Soot knows no Android entry points, so a
 * main method makes each component and calls its methods. Other callbacks are not followed.
 */
public final class SootGraph {
    private static final List<String> COMPONENTS = List.of("android.app.Application", "android.app.Activity",
            "android.app.Service", "android.content.BroadcastReceiver", "android.content.ContentProvider");

    private SootGraph() {}

    public static void main(String[] args) {
        Options options = Options.v();
        options.set_src_prec(Options.src_prec_apk);
        options.set_process_dir(List.of(args[0]));
        options.set_process_multiple_dex(true);
        options.set_soot_classpath(args[1]);
        options.set_android_api_version(35);
        options.set_exclude(List.of("java.*", "javax.*", "android.*", "com.android.*", "dalvik.*", "libcore.*", "sun.*"));
        options.set_include(List.of("android.support.*", "android.arch.*"));
        options.set_no_bodies_for_excluded(true);
        options.set_allow_phantom_refs(true);
        options.set_whole_program(true);
        options.set_output_format(Options.output_format_none);
        options.setPhaseOption("cg.spark", "on");
        options.setPhaseOption("cg.spark", "vta:true");
        Scene scene = Scene.v();
        scene.loadNecessaryClasses();

        SootMethod main = mainMethod(scene);
        scene.setEntryPoints(List.of(main));
        PackManager.v().getPack("cg").apply();

        Set<List<SootMethod>> edges = new HashSet<>();
        for (Edge edge : scene.getCallGraph()) {
            if (edge.src() != main && edge.src().getDeclaringClass().isApplicationClass()) {
                edges.add(List.of(edge.src(), edge.tgt()));
            }
        }
        System.out.println(edges.size());
    }

    private static SootMethod mainMethod(Scene scene) {
        Jimple jimple = Jimple.v();
        SootMethod main = scene.makeSootMethod("main", List.of(), VoidType.v(), Modifier.PUBLIC | Modifier.STATIC);
        Body body = jimple.newBody(main);
        main.setActiveBody(body);
        for (SootClass c : scene.getApplicationClasses()) {
            if (!c.isConcrete() || !isComponent(c)) {
                continue;
            }
            Local component = jimple.newLocal("c" + body.getLocalCount(), c.getType());
            body.getLocals().add(component);
            body.getUnits().add(jimple.newAssignStmt(component, jimple.newNewExpr(c.getType())));
            for (SootMethod method : c.getMethods()) {
                if (method.isConcrete() && !method.isStatic() && !method.isPrivate()) {
                    List<Value> arguments = new ArrayList<>();
                    method.getParameterTypes().forEach(type -> {
                        Local argument = jimple.newLocal("a" + body.getLocalCount(), type);
                        body.getLocals().add(argument);
                        arguments.add(argument);
                    });
                    body.getUnits().add(jimple.newInvokeStmt(jimple.newSpecialInvokeExpr(component, method.makeRef(), arguments)));
                }
            }
        }
        body.getUnits().add(jimple.newReturnVoidStmt());
        SootClass holder = scene.makeSootClass("SootGraphMain", Modifier.PUBLIC);
        holder.setSuperclass(scene.getObjectType().getSootClass());
        holder.addMethod(main);
        scene.addClass(holder);
        holder.setApplicationClass();
        return main;
    }

    private static boolean isComponent(SootClass c) {
        return COMPONENTS.contains(c.getName()) || c.hasSuperclass() && isComponent(c.getSuperclass());
    }
}
