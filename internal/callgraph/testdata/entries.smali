# A library, of which --entry names Api. Its callers may pass anything.

.class public abstract interface LRule;
.super Ljava/lang/Object;
.method public abstract apply()V
.end method

.class public LOne;
.super Ljava/lang/Object;
.implements LRule;
.method public constructor <init>()V
    .registers 1
    invoke-direct {p0}, Ljava/lang/Object;-><init>()V
    return-void
.end method
.method public apply()V
    .registers 4
    return-void
.end method

.class public LTwo;
.super Ljava/lang/Object;
.implements LRule;
.method public constructor <init>()V
    .registers 1
    invoke-direct {p0}, Ljava/lang/Object;-><init>()V
    return-void
.end method
.method public apply()V
    .registers 4
    return-void
.end method

.class public abstract interface LItem;
.super Ljava/lang/Object;
.method public abstract use()V
.end method

.class public LOnly;
.super Ljava/lang/Object;
.implements LItem;
.method public constructor <init>()V
    .registers 1
    invoke-direct {p0}, Ljava/lang/Object;-><init>()V
    return-void # live
.end method
.method public use()V
    .registers 4
    return-void
.end method

.class public LQuiet;
.super Ljava/lang/Object;
.implements Ljava/lang/Runnable;
.method public constructor <init>()V
    .registers 1
    invoke-direct {p0}, Ljava/lang/Object;-><init>()V
    return-void
.end method
.method public run()V
    .registers 4
    return-void # dead
.end method
.method public static main([Ljava/lang/String;)V
    .registers 4
    return-void # dead
.end method

.class public LApi;
.super Ljava/lang/Object;
.method public constructor <init>()V
    .registers 1
    invoke-direct {p0}, Ljava/lang/Object;-><init>()V
    return-void
.end method
.field rule:LRule;
.method public static given(LRule;)V
    .registers 4
    invoke-interface {p0}, LRule;->apply()V # entry: named by --entry; virtual: One.apply Two.apply
    return-void
.end method
.method public stored()V
    .registers 4
    iget-object v0, p0, LApi;->rule:LRule;
    invoke-interface {v0}, LRule;->apply()V # virtual: One.apply Two.apply
    return-void
.end method
.method public static listed(Ljava/util/Iterator;)V
    .registers 4
    invoke-interface {p0}, Ljava/util/Iterator;->next()Ljava/lang/Object;
    move-result-object v0
    check-cast v0, LItem;
    invoke-interface {v0}, LItem;->use()V # virtual: Only.use
    return-void
.end method
.method public static start(Ljava/lang/Runnable;)V
    .registers 2
    new-instance v0, Ljava/lang/Thread;
    invoke-direct {v0, p0}, Ljava/lang/Thread;-><init>(Ljava/lang/Runnable;)V # callback: ?
    return-void
.end method
.method public static task(Ljava/lang/Runnable;)V
    .registers 4
    invoke-interface {p0}, Ljava/lang/Runnable;->run()V # virtual: Runnable.run ?
    return-void
.end method
