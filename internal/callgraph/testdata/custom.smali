# Lambdas that were not desugared, other call sites, and constant handles.

.class public abstract interface LAction;
.super Ljava/lang/Object;
.method public abstract act()V
.end method

.class public LCaptured;
.super Ljava/lang/Object;
.method public constructor <init>()V
    .registers 1
    invoke-direct {p0}, Ljava/lang/Object;-><init>()V
    return-void
.end method
.method public bound()V
    .registers 4
    return-void # live
.end method

.class public LMain;
.super Ljava/lang/Object;
.method static body()V
    .registers 4
    return-void
.end method
.method static unused()V
    .registers 4
    return-void # dead; rta live
.end method
.method static later()V
    .registers 4
    return-void
.end method
.method static handled()V
    .registers 4
    return-void
.end method
.method static link(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;Ljava/lang/invoke/MethodType;)Ljava/lang/invoke/CallSite;
    .registers 4
    const/4 v0, 0
    return-object v0
.end method
.method public static main([Ljava/lang/String;)V
    .registers 4
    invoke-custom {}, call_site_0("act", ()LAction;, ()V, invoke-static@LMain;->body()V, ()V)@Ljava/lang/invoke/LambdaMetafactory;->metafactory(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;Ljava/lang/invoke/MethodType;Ljava/lang/invoke/MethodType;Ljava/lang/invoke/MethodHandle;Ljava/lang/invoke/MethodType;)Ljava/lang/invoke/CallSite;
    move-result-object v0
    invoke-interface {v0}, LAction;->act()V # virtual: Main.body; cha virtual: Main.body Main.unused Captured.bound
    invoke-custom {}, call_site_1("act", ()LAction;, ()V, invoke-static@LMain;->unused()V, ()V)@Ljava/lang/invoke/LambdaMetafactory;->metafactory(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;Ljava/lang/invoke/MethodType;Ljava/lang/invoke/MethodType;Ljava/lang/invoke/MethodHandle;Ljava/lang/invoke/MethodType;)Ljava/lang/invoke/CallSite;
    move-result-object v0
    new-instance v0, LCaptured;
    invoke-direct {v0}, LCaptured;-><init>()V
    invoke-custom {v0}, call_site_2("act", (LCaptured;)LAction;, ()V, invoke-instance@LCaptured;->bound()V, ()V)@Ljava/lang/invoke/LambdaMetafactory;->metafactory(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;Ljava/lang/invoke/MethodType;Ljava/lang/invoke/MethodType;Ljava/lang/invoke/MethodHandle;Ljava/lang/invoke/MethodType;)Ljava/lang/invoke/CallSite;
    move-result-object v0
    invoke-interface {v0}, LAction;->act()V # virtual: Captured.bound
    invoke-custom {}, call_site_3("run", ()Ljava/lang/Runnable;, ()V, invoke-static@LMain;->later()V, ()V)@Ljava/lang/invoke/LambdaMetafactory;->metafactory(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;Ljava/lang/invoke/MethodType;Ljava/lang/invoke/MethodType;Ljava/lang/invoke/MethodHandle;Ljava/lang/invoke/MethodType;)Ljava/lang/invoke/CallSite;
    move-result-object v0
    new-instance v1, Ljava/lang/Thread;
    invoke-direct {v1, v0}, Ljava/lang/Thread;-><init>(Ljava/lang/Runnable;)V # callback: Main.later
    invoke-custom {}, call_site_4("any", ()V)@LMain;->link(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;Ljava/lang/invoke/MethodType;)Ljava/lang/invoke/CallSite; # reflective: Main.link ?
    const-method-handle v0, invoke-static@LMain;->handled()V # reflective: Main.handled
    return-void
.end method
