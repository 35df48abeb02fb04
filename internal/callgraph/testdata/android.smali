# What Android finds by name or by annotation. The manifest names only Screen.

.class public LBridge;
.super Ljava/lang/Object;
.method public constructor <init>()V
    .registers 1
    invoke-direct {p0}, Ljava/lang/Object;-><init>()V
    return-void
.end method
.method public exposed()V
    .registers 4
    .annotation runtime Landroid/webkit/JavascriptInterface;
    .end annotation
    return-void # live
.end method
.method public internal()V
    .registers 4
    return-void # dead
.end method

.class public LSent;
.super Ljava/lang/Object;
.implements Landroid/os/Parcelable;
.method public constructor <init>()V
    .registers 1
    invoke-direct {p0}, Ljava/lang/Object;-><init>()V
    return-void
.end method
.field public static final CREATOR:Landroid/os/Parcelable$Creator;
.method static constructor <clinit>()V
    .registers 4
    new-instance v0, LSentCreator;
    invoke-direct {v0}, LSentCreator;-><init>()V
    sput-object v0, LSent;->CREATOR:Landroid/os/Parcelable$Creator;
    return-void
.end method

.class public LSentCreator;
.super Ljava/lang/Object;
.implements Landroid/os/Parcelable$Creator;
.method public constructor <init>()V
    .registers 1
    invoke-direct {p0}, Ljava/lang/Object;-><init>()V
    return-void
.end method
.method public createFromParcel(Landroid/os/Parcel;)Ljava/lang/Object;
    .registers 4
    const/4 v0, 0 # live
    return-object v0
.end method

.class public LReceived;
.super Ljava/lang/Object;
.implements Landroid/os/Parcelable;
.method public constructor <init>()V
    .registers 1
    invoke-direct {p0}, Ljava/lang/Object;-><init>()V
    return-void
.end method
.field public static final CREATOR:Landroid/os/Parcelable$Creator;
.method static constructor <clinit>()V
    .registers 4
    new-instance v0, LReceivedCreator;
    invoke-direct {v0}, LReceivedCreator;-><init>()V
    sput-object v0, LReceived;->CREATOR:Landroid/os/Parcelable$Creator;
    return-void
.end method

.class public LReceivedCreator;
.super Ljava/lang/Object;
.implements Landroid/os/Parcelable$Creator;
.method public constructor <init>()V
    .registers 1
    invoke-direct {p0}, Ljava/lang/Object;-><init>()V
    return-void
.end method
.method public createFromParcel(Landroid/os/Parcel;)Ljava/lang/Object;
    .registers 4
    const/4 v0, 0 # live
    return-object v0
.end method

.class public LPage;
.super Landroid/app/Fragment;
.method public constructor <init>()V
    .registers 1
    invoke-direct {p0}, Landroid/app/Fragment;-><init>()V
    return-void
.end method
.method public onStart()V
    .registers 4
    return-void # live
.end method

.class public LDial;
.super Ljava/lang/Object;
.method public constructor <init>()V
    .registers 1
    invoke-direct {p0}, Ljava/lang/Object;-><init>()V
    return-void
.end method
.method public setAngle(F)V
    .registers 4
    return-void
.end method
.method public setSpeed(F)V
    .registers 4
    return-void
.end method
.method public setOther(F)V
    .registers 4
    return-void # dead
.end method

.class public LInbox;
.super Landroid/os/Handler;
.method public constructor <init>()V
    .registers 1
    invoke-direct {p0}, Landroid/os/Handler;-><init>()V
    return-void
.end method
.method public handleMessage(Landroid/os/Message;)V
    .registers 4
    return-void # live
.end method

# Any method may override one of a superclass that is nowhere to be found.
.class public LOrphan;
.super Lvendor/Missing;
.method public constructor <init>()V
    .registers 1
    invoke-direct {p0}, Lvendor/Missing;-><init>()V
    return-void
.end method
.method public anything()V
    .registers 4
    return-void # live
.end method
.method private own()V
    .registers 4
    return-void # dead
.end method

.class public abstract interface LCodec;
.super Ljava/lang/Object;
.method public abstract code()V
.end method

.class public LProvided;
.super Ljava/lang/Object;
.implements LCodec;
.method public constructor <init>()V
    .registers 1
    invoke-direct {p0}, Ljava/lang/Object;-><init>()V
    return-void
.end method
.method public code()V
    .registers 4
    return-void
.end method

.class public Lapp/Screen;
.super Landroid/app/Activity;
.method public constructor <init>()V
    .registers 1
    invoke-direct {p0}, Landroid/app/Activity;-><init>()V
    return-void
.end method
.method public helper()V
    .registers 4
    return-void # dead
.end method
.method public static main([Ljava/lang/String;)V
    .registers 4
    return-void # dead
.end method
.method protected onResume()V
    .registers 4
    const/4 v2, 0 # entry: activity in the manifest
    new-instance v0, LBridge;
    invoke-direct {v0}, LBridge;-><init>()V
    invoke-virtual {v2, v0, v2}, Landroid/webkit/WebView;->addJavascriptInterface(Ljava/lang/Object;Ljava/lang/String;)V
    new-instance v0, LSent;
    invoke-direct {v0}, LSent;-><init>()V
    invoke-virtual {v2, v2, v0}, Landroid/os/Bundle;->putParcelable(Ljava/lang/String;Landroid/os/Parcelable;)V
    invoke-virtual {v2, v2}, Landroid/os/Bundle;->getParcelable(Ljava/lang/String;)Landroid/os/Parcelable; # reflective: Received.<clinit> ?
    move-result-object v0
    check-cast v0, LReceived;
    const-string v0, "Page"
    invoke-static {p0, v0}, Landroid/app/Fragment;->instantiate(Landroid/content/Context;Ljava/lang/String;)Landroid/app/Fragment; # reflective: Page.<init>
    new-instance v0, LDial;
    invoke-direct {v0}, LDial;-><init>()V
    const-string v1, "angle"
    invoke-static {v0, v1, v2}, Landroid/animation/ObjectAnimator;->ofFloat(Ljava/lang/Object;Ljava/lang/String;[F)Landroid/animation/ObjectAnimator; # reflective: Dial.setAngle
    invoke-static {p0, v2}, Landroid/animation/AnimatorInflater;->loadAnimator(Landroid/content/Context;I)Landroid/animation/Animator; # reflective: Dial.setSpeed
    new-instance v0, LInbox;
    invoke-direct {v0}, LInbox;-><init>()V
    new-instance v0, LOrphan;
    invoke-direct {v0}, LOrphan;-><init>()V
    const-class v0, LCodec;
    invoke-static {v0}, Ljava/util/ServiceLoader;->load(Ljava/lang/Class;)Ljava/util/ServiceLoader; # reflective: Provided.<init>
    move-result-object v0
    invoke-virtual {v0}, Ljava/util/ServiceLoader;->iterator()Ljava/util/Iterator;
    move-result-object v0
    invoke-interface {v0}, Ljava/util/Iterator;->next()Ljava/lang/Object;
    move-result-object v0
    check-cast v0, LCodec;
    invoke-interface {v0}, LCodec;->code()V # virtual: Provided.code
    return-void
.end method
