# The rules by which ART finds a method, most of which Java source cannot show.

# A package-private method is overridden only within its package, until a subclass there makes it public.
.class public La/Base;
.super Ljava/lang/Object;
.method public constructor <init>()V
    .registers 1
    invoke-direct {p0}, Ljava/lang/Object;-><init>()V
    return-void
.end method
.method hidden()V
    .registers 4
    return-void
.end method
.method public static call(La/Base;)V
    .registers 4
    invoke-virtual {p0}, La/Base;->hidden()V # virtual: Base.hidden Home.hidden Beyond.hidden
    return-void
.end method

.class public Lb/Foreign;
.super La/Base;
.method public constructor <init>()V
    .registers 1
    invoke-direct {p0}, La/Base;-><init>()V
    return-void
.end method
.method public hidden()V
    .registers 4
    return-void # dead; cha dead
.end method

.class public La/Home;
.super Lb/Foreign;
.method public constructor <init>()V
    .registers 1
    invoke-direct {p0}, Lb/Foreign;-><init>()V
    return-void
.end method
.method hidden()V
    .registers 4
    return-void
.end method

.class public La/Opened;
.super La/Base;
.method public constructor <init>()V
    .registers 1
    invoke-direct {p0}, La/Base;-><init>()V
    return-void
.end method
.method public hidden()V
    .registers 4
    return-void # dead; cha live
.end method

.class public Lb/Beyond;
.super La/Opened;
.method public constructor <init>()V
    .registers 1
    invoke-direct {p0}, La/Opened;-><init>()V
    return-void
.end method
.method public hidden()V
    .registers 4
    return-void
.end method

# The most specific default method wins, unless a superclass has the method.
.class public abstract interface LTop;
.super Ljava/lang/Object;
.method public go()V
    .registers 4
    return-void
.end method

.class public abstract interface LLower;
.super Ljava/lang/Object;
.implements LTop;
.method public go()V
    .registers 4
    invoke-super {p0}, LTop;->go()V # direct: Top.go
    return-void
.end method

.class public LBoth;
.super Ljava/lang/Object;
.implements LTop;
.implements LLower;
.method public constructor <init>()V
    .registers 1
    invoke-direct {p0}, Ljava/lang/Object;-><init>()V
    return-void
.end method

.class public LPlain;
.super Ljava/lang/Object;
.method public constructor <init>()V
    .registers 1
    invoke-direct {p0}, Ljava/lang/Object;-><init>()V
    return-void
.end method
.method public go()V
    .registers 4
    return-void
.end method

.class public LInherits;
.super LPlain;
.implements LLower;
.method public constructor <init>()V
    .registers 1
    invoke-direct {p0}, LPlain;-><init>()V
    return-void
.end method

# An abstract class has its interfaces' methods without declaring them.
.class public abstract interface LTask;
.super Ljava/lang/Object;
.method public abstract work()V
.end method

.class public abstract LMiranda;
.super Ljava/lang/Object;
.implements LTask;
.method public constructor <init>()V
    .registers 1
    invoke-direct {p0}, Ljava/lang/Object;-><init>()V
    return-void
.end method

.class public LWorker;
.super LMiranda;
.method public constructor <init>()V
    .registers 1
    invoke-direct {p0}, LMiranda;-><init>()V
    return-void
.end method
.method public work()V
    .registers 4
    return-void
.end method

# invoke-super starts at the caller's superclass, whichever ancestor it names.
.class public LOld;
.super Ljava/lang/Object;
.method public constructor <init>()V
    .registers 1
    invoke-direct {p0}, Ljava/lang/Object;-><init>()V
    return-void
.end method
.method public age()V
    .registers 4
    return-void # dead
.end method
.method public static shared()V
    .registers 4
    return-void
.end method

.class public LMiddle;
.super LOld;
.method public constructor <init>()V
    .registers 1
    invoke-direct {p0}, LOld;-><init>()V
    return-void
.end method
.method public age()V
    .registers 4
    return-void
.end method

.class public LYoung;
.super LMiddle;
.method public constructor <init>()V
    .registers 1
    invoke-direct {p0}, LMiddle;-><init>()V
    return-void
.end method
.method public age()V
    .registers 4
    invoke-super {p0}, LOld;->age()V # direct: Middle.age
    return-void
.end method

# A later dex file has this class too.
.class public LTwice;
.super Ljava/lang/Object;
.method public static shadowed()V
    .registers 0
    return-void # dead
.end method
.method public static first()V
    .registers 4
    return-void
.end method

# The platform has this class.
.class public Lorg/json/JSONArray;
.super Ljava/lang/Object;
.method public constructor <init>()V
    .registers 1
    invoke-direct {p0}, Ljava/lang/Object;-><init>()V
    invoke-static {}, LTwice;->shadowed()V
    return-void
.end method

.class public LMain;
.super Ljava/lang/Object;
.method public static main([Ljava/lang/String;)V
    .registers 4
    new-instance v0, Lb/Foreign;
    invoke-direct {v0}, Lb/Foreign;-><init>()V
    invoke-static {v0}, La/Base;->call(La/Base;)V
    new-instance v0, La/Home;
    invoke-direct {v0}, La/Home;-><init>()V
    invoke-static {v0}, La/Base;->call(La/Base;)V
    new-instance v0, Lb/Beyond;
    invoke-direct {v0}, Lb/Beyond;-><init>()V
    invoke-static {v0}, La/Base;->call(La/Base;)V
    new-instance v0, LBoth;
    invoke-direct {v0}, LBoth;-><init>()V
    invoke-interface {v0}, LTop;->go()V # virtual: Lower.go
    new-instance v0, LInherits;
    invoke-direct {v0}, LInherits;-><init>()V
    invoke-interface {v0}, LTop;->go()V # virtual: Plain.go
    new-instance v0, LWorker;
    invoke-direct {v0}, LWorker;-><init>()V
    invoke-virtual {v0}, LMiranda;->work()V # virtual: Worker.work; cha virtual: Worker.work
    new-instance v0, LYoung;
    invoke-direct {v0}, LYoung;-><init>()V
    invoke-virtual {v0}, LOld;->age()V # virtual: Young.age
    invoke-static {}, LYoung;->shared()V # direct: Old.shared
    invoke-static {}, LTwice;->first()V # direct: Twice.first
    new-instance v0, Lorg/json/JSONArray;
    invoke-direct {v0}, Lorg/json/JSONArray;-><init>()V
    const/4 v1, 0
    new-array v0, v1, [LYoung;
    invoke-virtual {v0}, [LOld;->clone()Ljava/lang/Object; # virtual: [Young.clone
    invoke-virtual {v0}, Ljava/lang/Object;->hashCode()I # virtual: [Young.hashCode
    return-void
.end method
