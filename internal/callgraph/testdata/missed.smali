# Nothing but a run can tell which class main makes.

.class public LHidden;
.super Ljava/lang/Object;
.method static constructor <clinit>()V
    .registers 0
    return-void
.end method
.method public constructor <init>()V
    .registers 1
    invoke-direct {p0}, Ljava/lang/Object;-><init>()V
    return-void
.end method
.method public toString()Ljava/lang/String;
    .registers 2
    const/4 v0, 3
    :again
    invoke-static {}, LHidden;->helper()V
    add-int/lit8 v0, v0, -1
    if-nez v0, :again
    const-string v0, ""
    return-object v0
.end method
.method static helper()V
    .registers 0
    return-void
.end method
.method static unused()V
    .registers 0
    return-void
.end method

.class public LMain;
.super Ljava/lang/Object;
.method public static main([Ljava/lang/String;)V
    .registers 2
    const-string v0, " Hidden"
    invoke-virtual {v0}, Ljava/lang/String;->trim()Ljava/lang/String;
    move-result-object v0
    invoke-static {v0}, Ljava/lang/Class;->forName(Ljava/lang/String;)Ljava/lang/Class;
    move-result-object v0
    invoke-virtual {v0}, Ljava/lang/Class;->newInstance()Ljava/lang/Object;
    move-result-object v0
    invoke-static {v0}, Ljava/lang/String;->valueOf(Ljava/lang/Object;)Ljava/lang/String;
    return-void
.end method
